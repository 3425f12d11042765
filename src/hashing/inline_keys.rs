//! A hash table for keys of a word or two, which lie in its slots.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;

use foldhash::fast::RandomState;

use super::prefetch::{CACHED_BYTES, prefetch};
use super::slots::{NO_GROUP, capacity, differ, doubled, folded_product};

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<const WORDS: usize> {
    key: [u64; WORDS],
    id: u32,
}

pub struct InlineKeys<const WORDS: usize> {
    /// A power of two. A key is in the first free slot from its hash on.
    slots: Vec<Slot<WORDS>>,
    /// How many more keys it takes before it grows.
    room: usize,
    seeds: [u64; 2],
}

impl<const WORDS: usize> Default for InlineKeys<WORDS> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<const WORDS: usize> InlineKeys<WORDS> {
    const FREE: Slot<WORDS> = Slot { key: [0; WORDS], id: NO_GROUP };

    pub fn with_capacity(keys: usize) -> Self {
        let (hasher, mut slots) = (RandomState::default(), 16);
        while capacity(slots) <= keys {
            slots *= 2;
        }
        Self {
            slots: vec![Self::FREE; slots],
            room: capacity(slots),
            seeds: [0, 1].map(|seed: u8| hasher.hash_one(seed)),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Starts loading the slot of a key that is about to be looked up.
    #[inline(always)]
    pub fn expect(&self, key: impl FnOnce() -> Option<[u64; WORDS]>) {
        if self.bytes() > CACHED_BYTES
            && let Some(key) = key()
        {
            prefetch(self.slots.as_ptr(), self.hash(key) as usize & (self.slots.len() - 1));
        }
    }

    #[inline(always)]
    pub fn find(&self, key: [u64; WORDS]) -> u32 {
        self.probe(key).1
    }

    /// The ids of the keys that are in their first slot, with no branch to mispredict, and [`NO_GROUP`] for the others.
    /// `None` unless the table is small, so that most keys are likely to be there.
    #[inline]
    pub fn in_first_slots(&self, keys: impl Iterator<Item = [u64; WORDS]>) -> Option<Vec<u32>> {
        let mask = self.slots.len().checked_sub(1).filter(|_| self.bytes() <= CACHED_BYTES)?;
        let id = |key| {
            let Slot { key: held, id } = self.slots[self.hash(key) as usize & mask];
            select_unpredictable(differ(&held, &key), NO_GROUP, id)
        };
        Some(keys.map(id).collect())
    }

    #[inline(always)]
    pub fn id(&mut self, key: [u64; WORDS], start_group: impl FnOnce() -> u32) -> u32 {
        let (place, mut id) = self.probe(key);
        if id == NO_GROUP {
            id = start_group();
            self.slots[place] = Slot { key, id };
            self.room -= 1;
            if self.room == 0 {
                self.grow();
            }
        }
        id
    }

    /// The slot that holds the key or would, and its id.
    #[inline(always)]
    fn probe(&self, key: [u64; WORDS]) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        let mut place = self.hash(key) as usize & mask;
        loop {
            let Slot { key: held, id } = self.slots[place];
            if !differ(&held, &key) || id == NO_GROUP {
                return (place, id);
            }
            place = (place + 1) & mask;
        }
    }

    #[inline(always)]
    fn hash(&self, key: [u64; WORDS]) -> u32 {
        let mixed = folded_product(key[0] ^ self.seeds[0], key.get(1).unwrap_or(&0) ^ self.seeds[1]);
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    #[cold]
    fn grow(&mut self) {
        let count = capacity(self.slots.len());
        self.slots = doubled(&self.slots, Self::FREE, |slot| slot.id == NO_GROUP, |slot| self.hash(slot.key));
        self.room = capacity(self.slots.len()) - count;
    }
}
