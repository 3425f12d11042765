//! Puts the groups of several tables in order of first appearance. Each table is sorted alone; the output is cut at
//! sampled positions, so that each section can be merged by another worker.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;

use crate::operators::{Position, radix};
use crate::values::{Batch, Result};

pub struct Finished {
    groups: Batch,
    /// The position of each group's first row in the high half, and its row here in the low one.
    order: Vec<u128>,
}

impl Finished {
    /// From a table's result, which ends with the positions.
    pub fn new(groups: Batch) -> Self {
        let positions = groups.columns[groups.columns.len() - 1].as_primitive::<UInt64Type>().values();
        let mut order: Vec<_> =
            positions.iter().zip(0..).map(|(&position, row)| u128::from(position) << 64 | row).collect();
        radix::sort(&mut order, &mut vec![]);
        Self { groups: groups.drop_last(1), order }
    }

    pub fn bytes(&self) -> usize {
        self.groups.bytes() + size_of_val(&self.order[..])
    }

    fn between(&self, from: Position, to: Position) -> &[u128] {
        let place = |bound| self.order.partition_point(|&entry| position(entry) < bound);
        &self.order[place(from)..place(to)]
    }
}

fn position(entry: u128) -> Position {
    (entry >> 64) as Position
}

/// Sections of about `rows` groups: how many each has, and the work that gathers them.
pub fn in_first_seen_order(
    parts: Arc<[Finished]>,
    rows: usize,
) -> impl Iterator<Item = (usize, impl FnOnce() -> Result<Batch> + Send + 'static)> {
    let step = rows.div_ceil(parts.len().max(1));
    let mut samples: Vec<_> =
        parts.iter().flat_map(|part| part.order.iter().step_by(step)).copied().map(position).collect();
    samples.sort_unstable();
    let cuts: Vec<_> = samples.into_iter().step_by(parts.len().max(1)).chain([Position::MAX]).collect();

    (1..cuts.len()).map(move |cut| {
        let (parts, from, to) = (parts.clone(), cuts[cut - 1], cuts[cut]);
        (parts.iter().map(|part| part.between(from, to).len()).sum(), move || {
            let entries = parts.iter().enumerate().flat_map(|(number, part)| {
                part.between(from, to).iter().map(move |entry| entry | (number as u128) << 32)
            });
            let mut entries: Vec<_> = entries.collect();
            radix::sort(&mut entries, &mut vec![]);
            let picks: Vec<_> =
                entries.into_iter().map(|entry| ((entry >> 32) as u32 as usize, entry as u32 as usize)).collect();
            Batch::interleave(&parts.iter().map(|part| &part.groups).collect::<Vec<_>>(), &picks)?.compact()
        })
    })
}
