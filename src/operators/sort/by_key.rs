//! Sorts byte strings as integers. Most bits of encoded keys are the same in all of them: markers, padding, the high
//! bits of small numbers. 96 of the others and a key's number fit in one integer.

use crate::operators::radix;

const DIGIT_BITS: u32 = 96;

/// Neighbouring bits in which keys differ.
struct Span {
    /// The first of the eight bytes that hold them.
    at: usize,
    /// What takes them to their place in either half of an entry.
    rotation: u32,
    mask: u128,
}

/// The numbers of the first `limit` keys in order. Equal keys keep theirs. No key may be the start of a longer one.
pub fn by_key(keys: &[&[u8]], limit: usize) -> Vec<u32> {
    let mut entries: Vec<_> = (0..keys.len() as u128).collect();
    // Sections of entries whose keys agree before some byte.
    let (mut open, mut spare) = (vec![(0..keys.len(), 0)], Vec::new());
    while let Some((range, from)) = open.pop() {
        let wanted = limit.saturating_sub(range.start);
        let section = &mut entries[range.clone()];
        let key = |entry: u128| keys[entry as u32 as usize];
        if section.len() <= 16 {
            section.sort_unstable_by_key(|&entry| (key(entry).get(from..), entry as u32));
            continue;
        }

        let (spans, next) = differing(section.iter().map(|&entry| key(entry)), from);
        for entry in &mut *section {
            let key = key(*entry);
            *entry = spans.iter().fold(u128::from(*entry as u32), |entry, span| {
                let bits = u128::from(word(key, span.at).rotate_left(span.rotation));
                entry | (bits << 64 | bits) & span.mask
            });
        }
        let section = if wanted < section.len() / 2 { keep_least(section, wanted) } else { section };
        radix::sort(section, &mut spare);

        let Some(next) = next else { continue };
        let mut start = range.start;
        for ties in section.chunk_by(|a, b| a >> 32 == b >> 32) {
            open.extend((ties.len() > 1 && start < limit).then_some((start..start + ties.len(), next)));
            start += ties.len();
        }
    }
    entries.into_iter().take(limit).map(|entry| entry as u32).collect()
}

/// The first bits from byte `from` on in which the keys differ, and where to go on if those may not settle them.
fn differing<'a>(keys: impl Iterator<Item = &'a [u8]> + Clone, mut from: usize) -> (Vec<Span>, Option<usize>) {
    const WORDS: usize = 4;
    let window = |key: &[u8], from: usize| -> [u64; WORDS] { std::array::from_fn(|place| word(key, from + 8 * place)) };
    let (mut spans, mut room) = (Vec::new(), DIGIT_BITS);
    let longest = keys.clone().map(<[u8]>::len).max().unwrap_or(0);
    loop {
        let (first, mut differs) = (window(keys.clone().next().unwrap_or_default(), from), [0; WORDS]);
        let mut compare = |key: &[u8], words: usize| {
            (0..words).for_each(|place| differs[place] |= word(key, from + 8 * place) ^ first[place]);
        };
        match longest.saturating_sub(from) {
            ..=16 => keys.clone().for_each(|key| compare(key, 2)),
            17..=24 => keys.clone().for_each(|key| compare(key, 3)),
            _ => keys.clone().for_each(|key| compare(key, WORDS)),
        }
        for (at, mut differs) in (from..).step_by(8).zip(differs) {
            while differs != 0 {
                let skipped = differs.leading_zeros();
                if room == 0 {
                    return (spans, Some(at + skipped as usize / 8));
                }
                // A span goes on over gaps of up to three bits, as each costs a step for every key.
                let bridged = differs | differs << 1 | differs << 2 | differs << 3;
                let bits = (bridged << skipped).leading_ones().min(room);
                // Eight bytes that end with the keys are quicker to load than eight that reach past them.
                let early = (at + 8).saturating_sub(longest.max(8)) as u32;
                let (lowest, place) = (64 - 8 * early - skipped - bits, 32 + room - bits);
                let mask = ((1 << bits) - 1) << place;
                spans.push(Span { at: at - early as usize, rotation: place.wrapping_sub(lowest) % 64, mask });
                (differs, room) = (differs & u64::MAX.unbounded_shr(skipped + bits), room - bits);
            }
        }
        from += 8 * WORDS;
        if from >= longest {
            return (spans, None);
        }
    }
}

/// Eight bytes from `at` on, with zeros past the end.
#[inline(always)]
fn word(key: &[u8], at: usize) -> u64 {
    if let Some(whole) = key.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        return u64::from_be_bytes(*whole);
    }
    match (key.get(at..).unwrap_or_default(), key.last_chunk()) {
        ([], _) => 0,
        (rest, Some(&last)) => u64::from_be_bytes(last) << (64 - 8 * rest.len()),
        (rest, None) => rest.iter().rfold(0, |word, &byte| word >> 8 | u64::from(byte) << 56),
    }
}

/// Moves the least `wanted` entries to the front, with all that tie with the last of them, and gives those.
fn keep_least(entries: &mut [u128], wanted: usize) -> &mut [u128] {
    let bound = *entries.select_nth_unstable(wanted).1 >> 32;
    let mut kept = wanted;
    for later in wanted..entries.len() {
        if entries[later] >> 32 == bound {
            entries.swap(kept, later);
            kept += 1;
        }
    }
    &mut entries[..kept]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_order_of_a_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..400 {
            let (longest, oddity) = (rng.usize(1..90), rng.u8(2..40));
            let (odd_bits, end) = (rng.u8(..128) << 1, 1);
            let key = |rng: &mut fastrand::Rng| {
                let length = rng.usize(..longest);
                let byte = |_| if rng.u8(..oddity) == 0 { rng.u8(..) & odd_bits } else { 0 };
                (0..length).map(byte).chain([end]).collect()
            };
            let owned: Vec<Vec<u8>> = (0..rng.usize(..400)).map(|_| key(&mut rng)).collect();
            let keys: Vec<_> = owned.iter().map(Vec::as_slice).collect();
            let mut expected: Vec<_> = (0..keys.len() as u32).collect();
            expected.sort_by_key(|&number| keys[number as usize]);
            expected.truncate(rng.usize(..600));
            assert_eq!(by_key(&keys, expected.len()), expected);
        }
    }
}
