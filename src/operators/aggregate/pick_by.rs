//! `min_by` and `max_by`. Their column holds structures of a value and what ranks it. Of equal ranks, the first row wins.

use std::cmp::Ordering;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;

use super::accumulator::{Accumulator, Input, States};
use super::pick::Pick;
use crate::functions::canonical_float;
use crate::values::{Error, Result};

pub struct PickBy {
    pick: Pick,
    wanted: Ordering,
    /// The best rank of each group that has a choice is in one of these.
    numbers: Vec<i128>,
    texts: Vec<Vec<u8>>,
    text_bytes: usize,
}

/// The values, their ranks, and the rows that have no rank.
pub fn unpair(pairs: &ArrayRef) -> (&ArrayRef, &ArrayRef, Option<NullBuffer>) {
    let (values, ranks) = (pairs.as_struct().column(0), pairs.as_struct().column(1));
    (values, ranks, NullBuffer::union(pairs.nulls(), ranks.logical_nulls().as_ref()))
}

impl PickBy {
    pub fn new(wanted: Ordering, storage: DataType) -> Self {
        Self { pick: Pick::new(Ordering::Less, true, storage), wanted, numbers: vec![], texts: vec![], text_bytes: 0 }
    }

    fn add_numbers(
        &mut self,
        input: &Input,
        groups: usize,
        nulls: Option<NullBuffer>,
        rank: impl Fn(usize) -> i128,
    ) -> Result<()> {
        self.numbers.resize(groups, 0);
        self.pick.offer(input, groups, nulls, |row, group, is_earlier| {
            let (rank, best) = (rank(row), &mut self.numbers[group]);
            let wins = beats(rank.cmp(best), self.wanted, is_earlier);
            if wins {
                *best = rank;
            }
            wins
        })
    }
}

#[inline]
fn beats(order: Ordering, wanted: Ordering, is_earlier: Option<bool>) -> bool {
    is_earlier.is_none_or(|is_earlier| order == wanted || order.is_eq() && is_earlier)
}

impl Accumulator for PickBy {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        let (_, ranks, nulls) = unpair(input.column());
        match ranks.data_type() {
            DataType::Null => Ok(()),
            DataType::Boolean => {
                let ranks = ranks.as_boolean();
                self.add_numbers(input, groups, nulls, |row| ranks.value(row).into())
            }
            DataType::Int32 => {
                let ranks = ranks.as_primitive::<Int32Type>();
                self.add_numbers(input, groups, nulls, |row| ranks.value(row).into())
            }
            DataType::Int64 => {
                let ranks = ranks.as_primitive::<Int64Type>();
                self.add_numbers(input, groups, nulls, |row| ranks.value(row).into())
            }
            DataType::Decimal128(..) => {
                let ranks = ranks.as_primitive::<Decimal128Type>();
                self.add_numbers(input, groups, nulls, |row| ranks.value(row))
            }
            DataType::Float64 => {
                let ranks = ranks.as_primitive::<Float64Type>();
                self.add_numbers(input, groups, nulls, |row| {
                    // The bits of negative floats run backwards.
                    let bits = canonical_float(ranks.value(row)).to_bits().cast_signed();
                    (if bits < 0 { bits ^ i64::MAX } else { bits }).into()
                })
            }
            DataType::BinaryView => {
                let ranks = ranks.as_binary_view();
                self.texts.resize(groups, vec![]);
                self.pick.offer(input, groups, nulls, |row, group, is_earlier| {
                    let (rank, best) = (ranks.value(row), &mut self.texts[group]);
                    let wins = beats(rank.cmp(best), self.wanted, is_earlier);
                    if wins {
                        self.text_bytes -= best.capacity();
                        rank.clone_into(best);
                        self.text_bytes += best.capacity();
                    }
                    wins
                })
            }
            other => Err(Error::internal(format!("{other} has no order"))),
        }
    }

    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        Box::new(self.pick).states(groups)
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.add(&states.positioned(ids), groups)
    }

    fn finish(self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        Ok(Box::new(self.pick).finish(groups)?.map(|pairs| unpair(&pairs).0.clone()))
    }

    fn bytes(&self) -> usize {
        self.pick.bytes() + size_of_val(&self.numbers[..]) + size_of_val(&self.texts[..]) + self.text_bytes
    }
}
