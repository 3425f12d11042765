//! Frames that reach by the value of the order's key, and not by a number of rows.

use std::cmp::Ordering;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use serde::Deserialize;

use super::partitions::Partitions;
use crate::functions::date_shift::{Shift, Unit};
use crate::functions::{Zone, float_order};
use crate::values::calendar::MICROS_PER_DAY;
use crate::values::{Error, Result, decimal};

#[derive(Debug, Deserialize)]
pub struct RangeFrame {
    start: Reach,
    end: Reach,
    descending: bool,
}

/// Where one end of a frame is. The last three say what to add to the row's key, and are `Ties` if that is null.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reach {
    Unbounded,
    Ties,
    /// An integer in the units that the key is stored in.
    Units(String),
    /// The bits of one.
    Float(i64),
    Calendar(i64, Unit, Zone),
}

impl RangeFrame {
    pub fn reads_key(&self) -> bool {
        [&self.start, &self.end].iter().any(|reach| !matches!(reach, Reach::Unbounded | Reach::Ties))
    }

    /// Where each row's frame starts and ends.
    pub fn of_rows(&self, input: &Partitions, rows: Range<usize>) -> Result<impl Iterator<Item = (u32, u32)> + use<>> {
        let search = |is_end| Search { input, rows: rows.clone(), is_end, descending: self.descending };
        Ok(search(false).edges(&self.start)?.into_iter().zip(search(true).edges(&self.end)?))
    }
}

struct Search<'a> {
    input: &'a Partitions<'a>,
    rows: Range<usize>,
    is_end: bool,
    descending: bool,
}

impl Search<'_> {
    fn edges(&self, reach: &Reach) -> Result<Vec<u32>> {
        let misfit = || Error::internal(format!("the key of a window cannot reach by {reach:?}"));
        let key = || self.input.key.ok_or_else(misfit);
        Ok(match reach {
            Reach::Unbounded => {
                let rows = self.input.rows(self.rows.clone());
                rows.map(|(_, start, end)| if self.is_end { end } else { start } as u32).collect()
            }
            Reach::Ties => self.seek(|_| false, |_| (), |_, ()| Ordering::Equal),
            Reach::Float(bits) => {
                let (keys, distance) = (key()?.as_primitive::<Float64Type>(), f64::from_bits(bits.cast_unsigned()));
                let bound = |row| keys.value(row) + distance;
                self.seek(|row| keys.is_valid(row), bound, |row, &bound| float_order(keys.value(row), bound))
            }
            Reach::Units(digits) => {
                let distance = decimal::parse(digits.as_bytes(), 0).ok_or_else(misfit)?;
                self.seek_exactly(key()?, 1, |key| key.saturating_add(distance))
            }
            &Reach::Calendar(amount, unit, ref zone) => {
                let shift = Shift::by(amount, unit).ok_or_else(misfit)?;
                let beyond = if amount < 0 { i128::MIN } else { i128::MAX };
                let bound = |micros: i128| shift.reach(micros.try_into().ok()?, zone);
                self.seek_exactly(key()?, MICROS_PER_DAY, |micros| bound(micros).map_or(beyond, i128::from))
            }
        })
    }

    /// A date counts as `day` units.
    fn seek_exactly(&self, keys: &ArrayRef, day: i64, bound: impl Fn(i128) -> i128) -> Vec<u32> {
        let (integers, dates) = (keys.as_primitive_opt::<Int64Type>(), keys.as_primitive_opt::<Int32Type>());
        let (decimals, nulls) = (keys.as_primitive_opt::<Decimal128Type>(), keys.nulls());
        let key = |row| match (integers, dates) {
            (Some(integers), _) => integers.value(row).into(),
            (_, Some(dates)) => i128::from(dates.value(row)) * i128::from(day),
            _ => decimals.expect("the planner allows no other key").value(row),
        };
        let has_key = |row| nulls.is_none_or(|nulls| nulls.is_valid(row));
        self.seek(has_key, |row| bound(key(row)), |row, bound| key(row).cmp(bound))
    }

    /// Each edge is sought from the one before. That can be backwards: a month before 30 and 31 March is the same day.
    fn seek<Bound>(
        &self,
        has_key: impl Fn(usize) -> bool,
        bound: impl Fn(usize) -> Bound,
        compare: impl Fn(usize, &Bound) -> Ordering,
    ) -> Vec<u32> {
        let is_new = |row: usize| self.input.new_peers.value(row);
        let earlier = if self.descending { Ordering::Greater } else { Ordering::Less };
        let (mut edge, mut was_sought) = (0, false);
        let edges = self.input.rows(self.rows.clone()).map(|(row, start, end)| {
            if row > self.rows.start && !is_new(row) {
                return edge as u32;
            }
            if has_key(row) {
                let bound = bound(row);
                let is_before = |other| {
                    let order = compare(other, &bound);
                    order == earlier || self.is_end && order.is_eq()
                };
                edge = if was_sought && row > start { edge } else { row };
                while edge < end && has_key(edge) && is_before(edge) {
                    edge += 1;
                }
                while edge > start && has_key(edge - 1) && !is_before(edge - 1) {
                    edge -= 1;
                }
            } else if self.is_end {
                edge = (row + 1..end).find(|&later| is_new(later)).unwrap_or(end);
            } else {
                edge = (start..=row).rfind(|&other| is_new(other)).unwrap_or(start);
            }
            was_sought = has_key(row);
            edge as u32
        });
        edges.collect()
    }
}
