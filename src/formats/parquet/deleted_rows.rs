//! The rows that a table has deleted from a file: their positions, as a 64-bit Roaring bitmap in its portable form.

use std::ops::Range;

use parquet::arrow::arrow_reader::RowSelection;

const WITH_RUNS: usize = 12_347;
const WITHOUT_RUNS: usize = 12_346;
/// A container with more values than this is a bitmap.
const LONGEST_ARRAY: usize = 4096;
const BITMAP_BYTES: usize = 8192;

/// For row groups of these sizes, the rows that are left. `None` if the bitmap is damaged, or names a row past the end.
pub fn kept_rows(bitmap: &[u8], groups: impl Iterator<Item = usize>) -> Option<Vec<RowSelection>> {
    let mut deleted = Parser { rest: bitmap, ranges: vec![] }.parse()?.into_iter().peekable();
    let mut start = 0;
    let select = |rows: usize| {
        let (mut kept, mut from, end) = (Vec::new(), start, start + rows);
        while let Some(range) = deleted.peek_mut().filter(|range| from < end && range.start < end) {
            kept.push(from - start..range.start - start);
            from = range.end.min(end);
            range.start = from;
            deleted.next_if(|range| range.start == range.end);
        }
        kept.push(from - start..rows);
        start = end;
        RowSelection::from_consecutive_ranges(kept.into_iter().filter(|range| !range.is_empty()), rows)
    };
    let selections = groups.map(select).collect();
    deleted.peek().is_none().then_some(selections)
}

struct Parser<'a> {
    rest: &'a [u8],
    /// Ascending, and apart from each other.
    ranges: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn parse(mut self) -> Option<Vec<Range<usize>>> {
        for _ in 0..self.number(8)? {
            let high = self.number(4).filter(|high| high >> 31 == 0)?;
            self.bucket(high << 32)?;
        }
        self.rest.is_empty().then_some(self.ranges)
    }

    /// A 32-bit bitmap.
    fn bucket(&mut self, base: usize) -> Option<()> {
        let (count, run_flags) = match (self.number(2)?, self.number(2)?) {
            (WITH_RUNS, last) => (last + 1, Some(self.bytes((last + 1).div_ceil(8))?)),
            (WITHOUT_RUNS, 0) => (self.number(4)?, None),
            _ => return None,
        };
        let headers = self.bytes(4 * count)?;
        if run_flags.is_none() || count >= 4 {
            // The offsets of the containers, which are read in order here.
            self.bytes(4 * count)?;
        }
        for (container, header) in headers.chunks(4).enumerate() {
            let (base, values) = (base + (little_endian(&header[..2]) << 16), little_endian(&header[2..]) + 1);
            if run_flags.is_some_and(|flags| is_set(flags, container)) {
                for _ in 0..self.number(2)? {
                    let (first, more) = (self.number(2)?, self.number(2)?);
                    self.add(base + first, more + 1)?;
                }
            } else if values <= LONGEST_ARRAY {
                self.bytes(2 * values)?.chunks(2).try_for_each(|value| self.add(base + little_endian(value), 1))?;
            } else {
                let bits = self.bytes(BITMAP_BYTES)?;
                (0..8 * BITMAP_BYTES).filter(|&bit| is_set(bits, bit)).try_for_each(|bit| self.add(base + bit, 1))?;
            }
        }
        Some(())
    }

    fn add(&mut self, first: usize, count: usize) -> Option<()> {
        match self.ranges.last_mut() {
            Some(last) if first < last.end => return None,
            Some(last) if first == last.end => last.end += count,
            _ => self.ranges.push(first..first + count),
        }
        Some(())
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        self.bytes(bytes).map(little_endian)
    }
}

fn little_endian(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
}

fn is_set(bits: &[u8], bit: usize) -> bool {
    bits[bit / 8] >> (bit % 8) & 1 == 1
}
