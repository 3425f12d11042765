//! Finds bytes 64 at a time, as bit masks, with the widest instructions that the CPU has.

/// A pass over a text. It is compiled once for each level, so `run` must be inlined.
pub trait Scan {
    type Found;

    fn run(self, positions_of: impl Fn(&[u8; 64], u8) -> u64) -> Self::Found;
}

/// A set of vector instructions. Only [`VectorLevel::supported`] makes one, so the CPU has it.
#[derive(Clone, Copy, Debug)]
pub struct VectorLevel(Level);

#[derive(Clone, Copy, Debug)]
enum Level {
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
            Level::Avx2 => unsafe { x86::scan_avx2(scan) },
            // SAFETY: every x86-64 CPU has SSE2.
            #[cfg(target_arch = "x86_64")]
            Level::Sse2 => unsafe { x86::scan_sse2(scan) },
            Level::Portable => scan
                .run(|chunk, wanted| chunk.iter().rev().fold(0, |mask, &byte| mask << 1 | u64::from(byte == wanted))),
        }
    }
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

    use super::Scan;

    /// Hides that a mask came from a vector. The compiler would turn it back into one, a byte at a time, which
    /// took longer than all the rest of the scan.
    #[inline(always)]
    fn opaque(mut mask: u64) -> u64 {
        // SAFETY: there is no instruction in it.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags)) };
        mask
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub fn scan_avx2<S: Scan>(scan: S) -> S::Found {
        scan.run(|chunk, wanted| {
            let hits = |start: usize| {
                // SAFETY: 32 bytes of the chunk follow both starts, and this load needs no alignment.
                let lane = unsafe { _mm256_loadu_si256(chunk[start..].as_ptr().cast()) };
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(lane, _mm256_set1_epi8(wanted as i8))) as u32)
            };
            opaque(hits(0) | hits(32) << 32)
        })
    }

    #[target_feature(enable = "sse2")]
    pub fn scan_sse2<S: Scan>(scan: S) -> S::Found {
        scan.run(|chunk, wanted| {
            let hits = |start: usize| {
                // SAFETY: 16 bytes of the chunk follow each start, and this load needs no alignment.
                let lane = unsafe { _mm_loadu_si128(chunk[start..].as_ptr().cast()) };
                u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(lane, _mm_set1_epi8(wanted as i8))) as u16) << start
            };
            opaque(hits(0) | hits(16) | hits(32) | hits(48))
        })
    }
}
