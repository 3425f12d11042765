//! What the hash tables share: a key is in the first free slot from its hash on.

#[inline(always)]
pub fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Twice as many slots, with the same entries. `hash_of` gives `None` for a free slot.
pub fn doubled<Slot: Copy>(old: &[Slot], free: Slot, hash_of: impl Fn(&Slot) -> Option<u32>) -> Vec<Slot> {
    let mut slots = vec![free; (old.len() * 2).max(16)];
    let mask = slots.len() - 1;
    for slot in old {
        let Some(hash) = hash_of(slot) else { continue };
        let mut place = hash as usize & mask;
        while hash_of(&slots[place]).is_some() {
            place = (place + 1) & mask;
        }
        slots[place] = *slot;
    }
    slots
}
