//! Replaces values that repeat by their numbers in a dictionary.

use std::ops::Range;

use super::bounds::{Bound, Bounds, sortable};
use super::cells::Cells;
use super::runs::{MOST_BITS, write_runs};
use crate::hashing::Grouper;
use crate::values::Result;

/// The cells that are numbered at a time. The first are the sample that decides on a dictionary.
const STEP: usize = 2048;

pub struct Dictionary {
    /// Strings are in order, so that the bounds of a page follow from those of its codes.
    pub entries: Cells,
    /// For the first cells; for all, unless the dictionary grew too large.
    pub codes: Vec<u16>,
    bits: usize,
}

impl Dictionary {
    /// `None` if it would not help.
    pub fn of(cells: &Cells, most_bytes: usize) -> Result<Option<Self>> {
        let (mut grouper, mut codes, mut firsts, mut bytes) = (Grouper::default(), Vec::new(), Vec::new(), 0);
        for from in (0..cells.len()).step_by(STEP) {
            let step = from..cells.len().min(from + STEP);
            let groups = grouper.assign(&[cells.keys(step.clone())], step.len())?;
            let new = groups.first_rows.iter().map(|row| from as u32 + row);
            bytes += new.clone().map(|cell| cells.plain_bytes(cell as usize)).sum::<usize>();
            if from == 0 {
                let most_entries = (most_bytes * grouper.count() / bytes).min(cells.len() / 2);
                if rarely_repeats(step.len(), grouper.count(), most_entries) {
                    break;
                }
                codes.reserve(cells.len());
            } else if bytes > most_bytes || grouper.count() > 1 << MOST_BITS {
                break;
            }
            firsts.extend(new);
            codes.extend(groups.ids.iter().map(|&id| id as u16));
        }
        if firsts.is_empty() {
            return Ok(None);
        }

        if let Cells::Strings(strings) = cells {
            let entry = |(code, &cell): (usize, &u32)| (sortable(strings.value(cell as usize)), code, cell);
            let mut entries: Vec<_> = firsts.iter().enumerate().map(entry).collect();
            entries.sort_unstable_by_key(|entry| entry.0);
            let mut ranks = vec![0; entries.len()];
            for (rank, (_, code, cell)) in entries.into_iter().enumerate() {
                (ranks[code], firsts[rank]) = (rank as u16, cell);
            }
            codes.iter_mut().for_each(|code| *code = ranks[usize::from(*code)]);
        }
        let bits = firsts.len().next_power_of_two().ilog2().max(1) as usize;
        Ok(Some(Self { entries: cells.take(firsts)?, codes, bits }))
    }

    /// How many of `cells` have a code and fit a page.
    pub fn fitting(&self, cells: Range<usize>, page_bytes: usize) -> usize {
        let most = (page_bytes.saturating_mul(8) / self.bits).max(1);
        cells.len().min(self.codes.len().saturating_sub(cells.start)).min(most)
    }

    pub fn write_codes(&self, cells: Range<usize>, page: &mut Vec<u8>) {
        page.push(self.bits as u8);
        write_runs(self.codes.get(cells).unwrap_or_default(), self.bits, page);
    }

    pub fn bounds<'a>(&'a self, all: &'a Cells, cells: Range<usize>) -> Bounds<'a> {
        let (Cells::Strings(entries), false) = (&self.entries, cells.is_empty()) else { return all.bounds(cells) };
        let (min, max) =
            self.codes[cells].iter().fold((u16::MAX, 0), |(min, max), &code| (min.min(code), max.max(code)));
        Bounds::between(Bound::Bytes(entries.value(min.into())), Bound::Bytes(entries.value(max.into())))
    }
}

/// Whether a sample with so many distinct values is likely to come from more than `most_entries`.
fn rarely_repeats(sampled: usize, distinct: usize, most_entries: usize) -> bool {
    // Among n draws from d values, about n * n / 2d are repeats while those are few.
    let repeats = sampled - distinct;
    repeats < sampled / 16 && 2 * repeats * most_entries < sampled * sampled
}
