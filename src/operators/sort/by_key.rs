//! Sorts byte strings as integers. Most bytes of encoded keys are the same in all of them: markers, padding, the high
//! bytes of small numbers. Twelve of the others and a key's number fit in one integer.

const DIGITS: usize = 12;

/// The numbers of the first `limit` keys in order. Equal keys keep theirs. No key may be the start of a longer one.
pub fn by_key(keys: &[&[u8]], limit: usize) -> Vec<u32> {
    let mut entries: Vec<_> = (0..keys.len() as u128).collect();
    // Stretches of entries whose keys agree before some byte.
    let mut open = vec![(0..keys.len(), 0)];
    while let Some((range, from)) = open.pop() {
        let wanted = limit.saturating_sub(range.start);
        let stretch = &mut entries[range.clone()];
        let key = |entry: u128| keys[entry as u32 as usize];
        if stretch.len() <= 16 {
            stretch.sort_unstable_by_key(|&entry| (key(entry).get(from..), entry as u32));
            continue;
        }

        let (places, next) = differing(stretch.iter().map(|&entry| key(entry)), from);
        for entry in &mut *stretch {
            let (key, mut bytes) = (key(*entry), [0; 16]);
            places.iter().zip(&mut bytes).for_each(|(&place, byte)| *byte = key.get(place).copied().unwrap_or(0));
            *entry = u128::from_be_bytes(bytes) | u128::from(*entry as u32);
        }
        let stretch = if wanted < stretch.len() / 2 { keep_least(stretch, wanted) } else { stretch };
        stretch.sort_unstable();

        let Some(next) = next else { continue };
        let mut start = range.start;
        for ties in stretch.chunk_by(|a, b| a >> 32 == b >> 32) {
            open.extend((ties.len() > 1 && start < limit).then_some((start..start + ties.len(), next)));
            start += ties.len();
        }
    }
    entries.into_iter().take(limit).map(|entry| entry as u32).collect()
}

/// The first places from `from` on where the keys differ, and where to go on if those may not settle them.
fn differing<'a>(keys: impl Iterator<Item = &'a [u8]> + Clone, mut from: usize) -> (Vec<usize>, Option<usize>) {
    const WINDOW: usize = 32;
    let window = |key: &[u8], from: usize| {
        let (rest, mut bytes) = (key.get(from..).unwrap_or_default(), [0; WINDOW]);
        match rest.first_chunk() {
            Some(whole) => bytes = *whole,
            None => bytes[..rest.len()].copy_from_slice(rest),
        }
        bytes
    };
    let longest = keys.clone().map(<[u8]>::len).max().unwrap_or(0);
    let mut places = Vec::new();
    while from < longest {
        let first = window(keys.clone().next().unwrap_or_default(), from);
        let mut differs = [0; WINDOW];
        for bytes in keys.clone().map(|key| window(key, from)) {
            (0..WINDOW).for_each(|place| differs[place] |= bytes[place] ^ first[place]);
        }
        places.extend((0..WINDOW).filter(|&place| differs[place] != 0).map(|place| from + place));
        if let Some(&next) = places.get(DIGITS) {
            places.truncate(DIGITS);
            return (places, Some(next));
        }
        from += WINDOW;
    }
    (places, None)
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
            let key = |rng: &mut fastrand::Rng| {
                (0..rng.usize(..longest)).map(|_| u8::from(rng.u8(..oddity) == 0)).chain([9]).collect()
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
