//! Finds fields 64 bytes at a time. Each kind of byte becomes a bit mask, and a running XOR of the quote mask
//! marks what is inside quotes. That is right only while quotes stand at the edges of fields, so the same masks
//! check it, and the scan declines otherwise.

use super::dialect::{Dialect, is_line_break};
use super::index::Index;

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
}

pub fn scan(bytes: &[u8], dialect: Dialect, level: VectorLevel) -> Option<Index> {
    match level.0 {
        // SAFETY: this level exists only where the CPU reported these features.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2 => unsafe { x86::scan_avx2(bytes, dialect) },
        // SAFETY: every x86-64 CPU has SSE2.
        #[cfg(target_arch = "x86_64")]
        Level::Sse2 => unsafe { x86::scan_sse2(bytes, dialect) },
        Level::Portable => scan_with(bytes, dialect, |chunk, wanted| {
            chunk.iter().rev().fold(0, |mask, &byte| mask << 1 | u64::from(byte == wanted))
        }),
    }
}

#[inline(always)]
fn scan_with(bytes: &[u8], dialect: Dialect, positions_of: impl Fn(&[u8; 64], u8) -> u64) -> Option<Index> {
    let mut index = Index::for_bytes(bytes.len());
    let (chunks, rest) = bytes.as_chunks::<64>();
    let plain =
        (b'a'..).find(|&byte| byte != dialect.separator && byte != dialect.enclosure && !is_line_break(byte))?;
    let mut last = [plain; 64];
    last[..rest.len()].copy_from_slice(rest);

    // What the last byte of the previous chunk was.
    let (mut was_inside, mut was_edge, mut was_closing) = (0_u64, 1, 0);
    for number in 0..=chunks.len() {
        let (chunk, real) = chunks.get(number).map_or((&last, (1 << rest.len()) - 1), |chunk| (chunk, u64::MAX));
        let quotes = positions_of(chunk, dialect.enclosure);
        let inside = running_xor(quotes) ^ was_inside;
        let mut breaks = (positions_of(chunk, b'\n') | positions_of(chunk, b'\r')) & !inside;
        let ends = positions_of(chunk, dialect.separator) & !inside | breaks;

        let (opening, closing) = (quotes & inside, quotes & !inside);
        let edges = ends | closing;
        let misplaced = opening & !(edges << 1 | was_edge) | (closing << 1 | was_closing) & !(ends | quotes);
        if misplaced & real != 0 {
            return None;
        }
        (was_inside, was_edge, was_closing) = (0_u64.wrapping_sub(inside >> 63), edges >> 63, closing >> 63);

        while breaks != 0 {
            let before = ends & (breaks - 1) & !breaks;
            index.breaks.push(index.starts.len() as u32 + before.count_ones());
            breaks &= breaks - 1;
        }
        push_positions(ends, number as u32 * 64 + 1, &mut index.starts);
    }
    Some(index)
}

#[inline(always)]
fn running_xor(mut bits: u64) -> u64 {
    for shift in [1, 2, 4, 8, 16, 32] {
        bits ^= bits << shift;
    }
    bits
}

/// Writes eight positions at a time, needed or not: a loop that stops exactly is mispredicted once per chunk.
#[inline(always)]
fn push_positions(mut bits: u64, base: u32, positions: &mut Vec<u32>) {
    let count = bits.count_ones() as usize;
    positions.reserve(64);
    for slots in positions.spare_capacity_mut()[..64].as_chunks_mut::<8>().0 {
        for slot in slots {
            slot.write(base + bits.trailing_zeros());
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    // SAFETY: the loop wrote one slot for each set bit before it stopped.
    unsafe { positions.set_len(positions.len() + count) };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Dialect, Index, scan_with};

    /// Hides that a mask came from a vector. The compiler would turn it back into one, a byte at a time, which
    /// took longer than all the rest of the scan.
    #[inline(always)]
    fn opaque(mut mask: u64) -> u64 {
        // SAFETY: there is no instruction in it.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags)) };
        mask
    }

    #[target_feature(enable = "avx2,bmi1,popcnt")]
    pub fn scan_avx2(bytes: &[u8], dialect: Dialect) -> Option<Index> {
        scan_with(bytes, dialect, |chunk, wanted| {
            let hits = |start: usize| {
                // SAFETY: 32 bytes of the chunk follow both starts, and this load needs no alignment.
                let lane = unsafe { _mm256_loadu_si256(chunk[start..].as_ptr().cast()) };
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(lane, _mm256_set1_epi8(wanted as i8))) as u32)
            };
            opaque(hits(0) | hits(32) << 32)
        })
    }

    #[target_feature(enable = "sse2")]
    pub fn scan_sse2(bytes: &[u8], dialect: Dialect) -> Option<Index> {
        scan_with(bytes, dialect, |chunk, wanted| {
            let hits = |start: usize| {
                // SAFETY: 16 bytes of the chunk follow each start, and this load needs no alignment.
                let lane = unsafe { _mm_loadu_si128(chunk[start..].as_ptr().cast()) };
                u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(lane, _mm_set1_epi8(wanted as i8))) as u16) << start
            };
            opaque(hits(0) | hits(16) | hits(32) | hits(48))
        })
    }
}
