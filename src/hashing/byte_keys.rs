//! A hash table for keys that are byte strings. It is written out so that a lookup can be asked for in two steps,
//! ahead of its turn: the slot, then the key's bytes. On large tables, waiting for those was half of all the time.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use super::prefetch::{AHEAD, prefetch};
use super::slots::{NO_GROUP, capacity, differ, doubled, folded_product};

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    id: u32,
    /// Where the key's length is. The key follows it.
    block: u32,
    start: u32,
}

const LARGEST_BLOCK: usize = 4 << 20;

const EMPTY: Slot = Slot { hash: 0, id: NO_GROUP, block: 0, start: 0 };

#[derive(Default)]
pub struct ByteKeys {
    /// A power of two, at most five eighths full. A key is in the first free slot from its hash on.
    slots: Vec<Slot>,
    count: usize,
    /// They grow in number, since copying one to a larger place would touch twice the memory.
    blocks: Vec<Vec<u8>>,
    key_bytes: usize,
    hasher: RandomState,
}

impl ByteKeys {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + self.key_bytes
    }

    /// The hashes of a batch, with room at the end for looking ahead.
    pub fn hashes<'a>(&self, keys: impl Iterator<Item = &'a [u8]>) -> Vec<u32> {
        let seeds = [0, 1, 2, 3, 4].map(|seed: u8| self.hasher.hash_one(seed));
        let hash = |key: &[u8]| {
            let Some([a, b, c, d]) = covering_words(key) else { return self.hasher.hash_one(key) };
            let mixed = folded_product(a ^ seeds[0], b ^ seeds[1]) ^ folded_product(c ^ seeds[2], d ^ seeds[3]);
            folded_product(mixed.wrapping_add(key.len() as u64), seeds[4])
        };
        keys.map(|key| hash(key) as u32).chain([0; AHEAD]).collect()
    }

    /// `hashes` starts with that of the key.
    #[inline]
    pub fn find(&self, key: &[u8], hashes: &[u32]) -> u32 {
        if self.slots.is_empty() { NO_GROUP } else { self.slots[self.place(key, hashes)].id }
    }

    #[inline]
    pub fn id(&mut self, key: &[u8], hashes: &[u32], start_group: impl FnOnce() -> u32) -> u32 {
        if self.count >= capacity(self.slots.len()) {
            self.grow();
        }
        let place = self.place(key, hashes);
        if self.slots[place].id == NO_GROUP {
            let (block, start) = self.store(key);
            self.slots[place] = Slot { hash: hashes[0], id: start_group(), block, start };
        }
        self.slots[place].id
    }

    #[inline]
    fn store(&mut self, key: &[u8]) -> (u32, u32) {
        let length = 4 + key.len();
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < length) {
            self.blocks.push(Vec::with_capacity(self.key_bytes.clamp(256, LARGEST_BLOCK).max(length)));
        }
        let number = self.blocks.len() - 1;
        let block = &mut self.blocks[number];
        let start = block.len();
        block.extend_from_slice(&length_of(key));
        block.extend_from_slice(key);
        (self.count, self.key_bytes) = (self.count + 1, self.key_bytes + length);
        (number as u32, start as u32)
    }

    #[inline]
    fn place(&self, key: &[u8], hashes: &[u32]) -> usize {
        self.look_ahead(hashes);
        let (hash, mask) = (hashes[0], self.slots.len() - 1);
        let mut place = hash as usize & mask;
        loop {
            let slot = self.slots[place];
            let holds_key = || {
                self.blocks[slot.block as usize][slot.start as usize..]
                    .strip_prefix(&length_of(key))
                    .is_some_and(|rest| are_equal(&rest[..key.len()], key))
            };
            if slot.id == NO_GROUP || slot.hash == hash && holds_key() {
                return place;
            }
            place = (place + 1) & mask;
        }
    }

    #[inline]
    fn look_ahead(&self, hashes: &[u32]) {
        let mask = self.slots.len() - 1;
        prefetch(self.slots.as_ptr(), hashes[AHEAD] as usize & mask);
        let hash = hashes[AHEAD / 2];
        let [first, second] = [0, 1].map(|step| &self.slots[(hash as usize + step) & mask]);
        let slot = if first.hash == hash { first } else { second };
        let block = self.blocks.get(slot.block as usize).map_or(std::ptr::null(), |block| block.as_ptr());
        let start = if slot.hash == hash { slot.start as usize } else { 0 };
        prefetch(block, start);
        prefetch(block, start + 32);
    }

    fn grow(&mut self) {
        self.slots = doubled(&self.slots, EMPTY, |slot| slot.id == NO_GROUP, |slot| slot.hash);
    }
}

/// Four words that overlap so as to cover a key of the usual lengths. Code that branches on the length mispredicts it.
#[inline(always)]
fn covering_words(key: &[u8]) -> Option<[u64; 4]> {
    let last = key.len().checked_sub(8).filter(|&last| last <= 24)?;
    let word = |at: usize| u64::from_le_bytes(key[at..at + 8].try_into().expect("it has 8 bytes"));
    Some([word(0), word(last.min(8)), word(last.min(16)), word(last)])
}

/// For keys of one length.
#[inline(always)]
fn are_equal(held: &[u8], key: &[u8]) -> bool {
    covering_words(held).zip(covering_words(key)).map_or_else(|| held == key, |(held, key)| !differ(&held, &key))
}

#[inline]
fn length_of(key: &[u8]) -> [u8; 4] {
    u32::try_from(key.len()).expect("a key is shorter than 4 GiB").to_le_bytes()
}
