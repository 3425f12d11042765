//! With few groups, a row would wait for the one before it to store the same state. So rows take turns among several
//! states for each group, which are added up afterwards.

use std::cell::{OnceCell, RefCell};

const TURNS: usize = 4;
const MOST_GROUPS: usize = 64;

/// The groups of one batch, with what its aggregates have in common.
pub struct FewGroups<'a> {
    ids: &'a [u32],
    groups: usize,
    sizes: OnceCell<Vec<u64>>,
    /// By the address of the values, which live as long as the batch.
    sums: RefCell<Vec<(usize, Option<Vec<i64>>)>>,
}

impl<'a> FewGroups<'a> {
    pub fn new(ids: &'a [u32], groups: usize) -> Option<Self> {
        let are_few = groups <= MOST_GROUPS.min(ids.len() / TURNS / 4);
        are_few.then(|| Self { ids, groups, sizes: OnceCell::new(), sums: RefCell::default() })
    }

    /// The rows of each group.
    pub fn sizes(&self) -> &[u64] {
        self.sizes.get_or_init(|| self.fold(self.ids, |count, _| *count += 1, |count, more| *count += more))
    }

    /// The sum of each group in one word, which is faster than a wide one. `None` if that might overflow.
    pub fn narrow_sums<Value: Copy + Into<i128>>(&self, values: &[Value]) -> Option<Vec<i64>> {
        const VALUE_BITS: u32 = 46;
        (values.len() <= 1 << (63 - VALUE_BITS)).then_some(())?;
        let (mut known, address) = (self.sums.borrow_mut(), values.as_ptr().addr());
        if let Some((_, sums)) = known.iter().find(|(other, _)| *other == address) {
            return sums.clone();
        }
        let mut bits = 0;
        let add = |sum: &mut i64, value: Value| {
            bits |= value.into().wrapping_add(1 << (VALUE_BITS - 1));
            *sum = sum.wrapping_add(value.into() as i64);
        };
        let sums = self.fold(values, add, |sum, more| *sum = sum.wrapping_add(more));
        let sums = (bits >> VALUE_BITS == 0).then_some(sums);
        known.push((address, sums.clone()));
        sums
    }

    /// Calls `visit` with runs of each group's values, in their order. They are parted in the first cache.
    #[inline]
    pub fn each_group<Value: Copy + Default>(&self, values: &[Value], mut visit: impl FnMut(usize, &[Value])) {
        const RUN: usize = 128;
        let (mut runs, mut lengths) = (vec![[Value::default(); RUN]; self.groups], [0_u8; MOST_GROUPS]);
        for (&id, &value) in self.ids.iter().zip(values) {
            let (run, length) = (&mut runs[id as usize], &mut lengths[id as usize % MOST_GROUPS]);
            run[usize::from(*length) % RUN] = value;
            *length += 1;
            if usize::from(*length) == RUN {
                *length = 0;
                visit(id as usize, run);
            }
        }
        runs.iter().zip(lengths).enumerate().for_each(|(group, (run, length))| visit(group, &run[..length.into()]));
    }

    /// The state of each group.
    #[inline(always)]
    pub fn fold<Value: Copy, State: Copy + Default>(
        &self,
        values: &[Value],
        mut add: impl FnMut(&mut State, Value),
        merge: impl Fn(&mut State, State),
    ) -> Vec<State> {
        let mut partial = [[State::default(); MOST_GROUPS]; TURNS];
        let ((ids, last_ids), (values, last_values)) = (self.ids.as_chunks::<TURNS>(), values.as_chunks::<TURNS>());
        for (ids, values) in ids.iter().zip(values) {
            (0..TURNS).for_each(|turn| add(&mut partial[turn][ids[turn] as usize % MOST_GROUPS], values[turn]));
        }
        last_ids.iter().zip(last_values).for_each(|(&id, &value)| add(&mut partial[0][id as usize], value));
        let mut states = vec![State::default(); self.groups];
        partial.iter().for_each(|turn| states.iter_mut().zip(turn).for_each(|(state, &part)| merge(state, part)));
        states
    }
}
