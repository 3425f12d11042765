//! Sorts integers by spreading them over about as many buckets, which needs few comparisons.

const FEW: usize = 24;
const MOST_BUCKET_BITS: u32 = 14;

/// `spare` only lends its memory.
pub fn sort(entries: &mut [u128], spare: &mut Vec<u128>) {
    spread(entries, spare);
    // No entry is far from its place.
    for next in 1..entries.len() {
        let (entry, mut place) = (entries[next], next);
        while place > 0 && entries[place - 1] > entry {
            entries[place] = entries[place - 1];
            place -= 1;
        }
        entries[place] = entry;
    }
}

/// Leaves the entries in order, except within sections of a few.
fn spread(entries: &mut [u128], spare: &mut Vec<u128>) {
    if entries.len() <= FEW || entries.is_sorted() {
        return;
    }
    let (min, max) = entries.iter().fold((u128::MAX, 0), |(min, max), &entry| (min.min(entry), max.max(entry)));
    let shift = (max - min).ilog2().saturating_sub(entries.len().ilog2().min(MOST_BUCKET_BITS - 1));
    let bucket = |entry: u128| ((entry - min) >> shift) as usize;

    let mut ends = vec![0_u32; bucket(max) + 1];
    entries.iter().for_each(|&entry| ends[bucket(entry)] += 1);
    let (mut start, mut crowded) = (0, Vec::new());
    for end in &mut ends {
        let count = std::mem::replace(end, start);
        crowded.extend((count as usize > FEW).then_some(start as usize..(start + count) as usize));
        start += count;
    }
    spare.clear();
    spare.extend_from_slice(entries);
    for &entry in &*spare {
        let end = &mut ends[bucket(entry)];
        entries[*end as usize] = entry;
        *end += 1;
    }
    crowded.into_iter().for_each(|bucket| spread(&mut entries[bucket], spare));
}
