//! A column of dates has few different ones, and a spelled date takes several times longer to read than to look up.

use std::cell::Cell;

use crate::hashing::MIXER;

const SLOT_BITS: u32 = 11;

/// The first and the last eight bytes of a text, and its length.
type Key = ([u64; 2], u8);

pub struct RecentDays(Vec<Cell<(Key, i32)>>);

impl RecentDays {
    pub fn new() -> Self {
        Self(vec![Cell::default(); 1 << SLOT_BITS])
    }

    #[inline(always)]
    pub fn day(&self, text: &[u8], read: impl FnOnce(&[u8]) -> Option<i32>) -> Option<i32> {
        let (Some(first), Some(last), ..=16) = (text.first_chunk(), text.last_chunk(), text.len()) else {
            return read(text);
        };
        let words = [*first, *last].map(u64::from_le_bytes);
        let hash = words.iter().fold(0, |hash: u64, word| (hash ^ hash >> 32 ^ word).wrapping_mul(MIXER));
        let (key, slot) = ((words, text.len() as u8), &self.0[(hash >> (64 - SLOT_BITS)) as usize]);
        match slot.get() {
            (held, day) if held == key => Some(day),
            _ => read(text).inspect(|&day| slot.set((key, day))),
        }
    }
}
