//! What the hash tables share: a key is in the first free slot from its hash on.

pub const NO_GROUP: u32 = u32::MAX;

#[inline(always)]
pub fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
pub fn differ(held: &[u64], key: &[u64]) -> bool {
    held.iter().zip(key).fold(0, |differences, (a, b)| differences | a ^ b) != 0
}

/// Twice as many slots, with the same entries.
pub fn doubled<Slot: Copy>(
    old: &[Slot],
    free: Slot,
    is_free: impl Fn(&Slot) -> bool,
    hash_of: impl Fn(&Slot) -> u32,
) -> Vec<Slot> {
    let mut slots = vec![free; (old.len() * 2).max(16)];
    let mask = slots.len() - 1;
    // Whether a slot is free cannot be predicted, so the others are first collected without a branch.
    let mut taken = [free; 64];
    for chunk in old.chunks(64) {
        let mut count = 0;
        for slot in chunk {
            taken[count] = *slot;
            count += usize::from(!is_free(slot));
        }
        for slot in &taken[..count] {
            let mut place = hash_of(slot) as usize & mask;
            while !is_free(&slots[place]) {
                place = (place + 1) & mask;
            }
            slots[place] = *slot;
        }
    }
    slots
}

/// A key that is not in its first slot costs a wrongly predicted branch, so small tables stay sparse.
#[inline]
pub fn capacity(slots: usize) -> usize {
    let eighths = match slots {
        ..=2048 => 1,
        2049..=65_536 => 3,
        _ => 5,
    };
    slots / 8 * eighths
}
