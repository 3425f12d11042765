//! Finds bytes 64 at a time, as bit masks, with the widest instructions that the CPU has.

/// A pass over a text. It is compiled once for each level, so `run` must be inlined.
pub trait Scan {
    type Found;

    fn run(self, positions_of: impl Fn(&[u8; 64], u8) -> u64, push: impl PushBits) -> Self::Found;
}

/// Appends the place of each set bit, counted from a base.
pub trait PushBits: Fn(u64, u32, &mut Vec<u32>) {}

impl<T: Fn(u64, u32, &mut Vec<u32>)> PushBits for T {}

/// A set of vector instructions. Only [`VectorLevel::supported`] makes one, so the CPU has it.
#[derive(Clone, Copy, Debug)]
pub struct VectorLevel(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    Portable,
}

impl VectorLevel {
    /// The widest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512vbmi2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("popcnt"))
            .then_some(Level::Avx512),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("popcnt"))
            .then_some(Level::Avx2),
            #[cfg(target_arch = "x86_64")]
            Some(Level::Sse2),
            Some(Level::Portable),
        ];
        levels.into_iter().flatten().map(Self)
    }

    pub fn best() -> Self {
        Self::supported().next().unwrap_or(Self(Level::Portable))
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    pub fn run<S: Scan>(self, scan: S) -> S::Found {
        match self.0 {
            // SAFETY: this level exists only where the CPU reported these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::scan_avx512(scan) },
            // SAFETY: this level exists only where the CPU reported these features.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::scan_avx2(scan) },
            // SAFETY: every x86-64 CPU has SSE2.
            #[cfg(target_arch = "x86_64")]
            Level::Sse2 => unsafe { x86::scan_sse2(scan) },
            Level::Portable => scan.run(
                |chunk, wanted| chunk.iter().rev().fold(0, |mask, &byte| mask << 1 | u64::from(byte == wanted)),
                push_bits,
            ),
        }
    }
}

#[inline(always)]
fn push_bits(bits: u64, base: u32, places: &mut Vec<u32>) {
    push_each_bit::<8>(bits, places, |rest| base + rest.trailing_zeros());
}

/// Appends a value for each set bit, which `value` gets as the lowest. It works out `STEP` at a time, needed or not: a
/// loop that stops exactly is mispredicted once per chunk.
#[inline(always)]
pub fn push_each_bit<const STEP: usize>(mut bits: u64, values: &mut Vec<u32>, value: impl Fn(u64) -> u32) {
    const { assert!(64 % STEP == 0) };
    let count = bits.count_ones() as usize;
    values.reserve(64);
    for slots in values.spare_capacity_mut()[..64].as_chunks_mut::<STEP>().0 {
        for slot in slots {
            slot.write(value(bits));
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    // SAFETY: the loop wrote one slot for each set bit before it stopped.
    unsafe { values.set_len(values.len() + count) };
}

#[inline(always)]
pub fn running_xor(mut bits: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        bits ^= bits << shift;
    }
    bits
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Scan, push_bits};

    /// Hides that a mask came from a vector. The compiler would turn it back into one, a byte at a time, which
    /// took longer than all the rest of the scan.
    #[inline(always)]
    fn opaque(mut mask: u64) -> u64 {
        // SAFETY: there is no instruction in it.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags)) };
        mask
    }

    #[target_feature(enable = "avx512vbmi2,bmi1,popcnt")]
    pub fn scan_avx512<S: Scan>(scan: S) -> S::Found {
        // SAFETY: the chunk has 64 bytes, and this load needs no alignment.
        let load = |chunk: &[u8; 64]| unsafe { _mm512_loadu_si512(chunk.as_ptr().cast()) };
        let numbers = load(&std::array::from_fn(|place| place as u8));
        scan.run(
            |chunk, wanted| opaque(_mm512_cmpeq_epi8_mask(load(chunk), _mm512_set1_epi8(wanted as i8))),
            |bits: u64, base: u32, places: &mut Vec<u32>| {
                let (mut set, count) = (_mm512_maskz_compress_epi8(bits, numbers), bits.count_ones() as usize);
                places.reserve(64);
                for from in (0..count.max(1)).step_by(16) {
                    let sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(set));
                    let sixteen = _mm512_add_epi32(sixteen, _mm512_set1_epi32(base as i32));
                    // SAFETY: there is room for 64 more, and `from` is at most 48.
                    unsafe { _mm512_storeu_si512(places.as_mut_ptr().add(places.len() + from).cast(), sixteen) };
                    set = _mm512_alignr_epi32::<4>(set, set);
                }
                // SAFETY: the loop wrote at least so many.
                unsafe { places.set_len(places.len() + count) };
            },
        )
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub fn scan_avx2<S: Scan>(scan: S) -> S::Found {
        scan.run(
            |chunk, wanted| {
                let hits = |start: usize| {
                    // SAFETY: 32 bytes of the chunk follow both starts, and this load needs no alignment.
                    let lane = unsafe { _mm256_loadu_si256(chunk[start..].as_ptr().cast()) };
                    u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(lane, _mm256_set1_epi8(wanted as i8))) as u32)
                };
                opaque(hits(0) | hits(32) << 32)
            },
            push_bits,
        )
    }

    #[target_feature(enable = "sse2")]
    pub fn scan_sse2<S: Scan>(scan: S) -> S::Found {
        scan.run(
            |chunk, wanted| {
                let hits = |start: usize| {
                    // SAFETY: 16 bytes of the chunk follow each start, and this load needs no alignment.
                    let lane = unsafe { _mm_loadu_si128(chunk[start..].as_ptr().cast()) };
                    u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(lane, _mm_set1_epi8(wanted as i8))) as u16) << start
                };
                opaque(hits(0) | hits(16) | hits(32) | hits(48))
            },
            push_bits,
        )
    }
}
