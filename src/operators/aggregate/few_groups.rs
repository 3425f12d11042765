//! With few groups, a row would wait for the one before it to store the same state. So rows take turns among several
//! states for each group, which are added up afterwards.

const TURNS: usize = 4;
const FEW_GROUPS: usize = 64;

/// The rows of each group, if groups are few.
pub fn sizes(ids: &[u32], groups: usize) -> Option<Vec<u64>> {
    let are_few = groups <= FEW_GROUPS.min(ids.len() / TURNS / 4);
    are_few.then(|| fold(ids, ids, groups, |count, _| *count += 1, |count, more| *count += more))
}

/// The state of each group. They must be few.
#[inline(always)]
pub fn fold<Value: Copy, State: Copy + Default>(
    ids: &[u32],
    values: &[Value],
    groups: usize,
    mut add: impl FnMut(&mut State, Value),
    merge: impl Fn(&mut State, State),
) -> Vec<State> {
    let mut partial = [[State::default(); FEW_GROUPS]; TURNS];
    let ((ids, last_ids), (values, last_values)) = (ids.as_chunks::<TURNS>(), values.as_chunks::<TURNS>());
    for (ids, values) in ids.iter().zip(values) {
        (0..TURNS).for_each(|turn| add(&mut partial[turn][ids[turn] as usize % FEW_GROUPS], values[turn]));
    }
    last_ids.iter().zip(last_values).for_each(|(&id, &value)| add(&mut partial[0][id as usize], value));
    let mut states = vec![State::default(); groups];
    partial.iter().for_each(|turn| states.iter_mut().zip(turn).for_each(|(state, &part)| merge(state, part)));
    states
}

/// The sum of each group in one word, which is twice as fast as a wide one. `None` if that might overflow.
#[inline(always)]
pub fn narrow_sums<Value: Copy + Into<i128>>(ids: &[u32], values: &[Value], groups: usize) -> Option<Vec<i64>> {
    const VALUE_BITS: u32 = 46;
    (ids.len() <= 1 << (63 - VALUE_BITS)).then_some(())?;
    let mut bits = 0;
    let add = |sum: &mut i64, value: Value| {
        bits |= value.into().wrapping_add(1 << (VALUE_BITS - 1));
        *sum = sum.wrapping_add(value.into() as i64);
    };
    let sums = fold(ids, values, groups, add, |sum, more| *sum = sum.wrapping_add(more));
    (bits >> VALUE_BITS == 0).then_some(sums)
}
