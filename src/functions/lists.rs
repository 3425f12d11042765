//! Functions of the items of lists.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, BooleanArray, ListArray, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};
use arrow_schema::DataType;
use arrow_select::interleave::interleave;
use arrow_select::take::take;
use serde::Deserialize;

use super::compare;
use super::logic::is_null;
use super::numeral::Numeral;
use super::operand::Operand;
use crate::values::list_of;

/// The first operand is the list.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lists {
    /// Where the second operand is not found, a null item may make the answer null.
    Contains {
        null_is_unknown: bool,
    },
    /// Keeps the items that are the second operand, or the others.
    Sift {
        keeps_same: bool,
    },
    Reverse,
    Sort {
        descending: bool,
    },
    Merge,
}

impl Lists {
    pub fn apply(&self, operands: &[Operand], rows: usize) -> Option<ArrayRef> {
        let lists = operands[0].array.as_list_opt::<i32>().filter(|_| !operands[0].is_constant())?;
        let first = lists.offsets()[0] as usize;
        match *self {
            Self::Contains { null_is_unknown } => {
                let same = same_items(lists, &operands[1])?;
                let found =
                    BooleanBuffer::collect_bool(rows, |row| items(lists, row).any(|item| same.value(item - first)));
                let known = lists.values().logical_nulls().filter(|_| null_is_unknown).map(|nulls| {
                    (0..rows)
                        .map(|row| found.value(row) || items(lists, row).all(|item| nulls.is_valid(item)))
                        .collect()
                });
                let nulls = NullBuffer::union(operands[0].nulls_with(&operands[1], rows).as_ref(), known.as_ref());
                Some(Arc::new(BooleanArray::new(found, nulls)))
            }
            Self::Sift { keeps_same } => {
                let same = same_items(lists, &operands[1])?;
                pick(lists, |items, picks| {
                    picks.extend(items.filter(|&item| same.value(item as usize - first) == keeps_same));
                    Some(())
                })
            }
            Self::Reverse => pick(lists, |items, picks| {
                picks.extend(items.rev());
                Some(())
            }),
            Self::Sort { descending } => sort(lists, descending),
            Self::Merge => {
                let others = operands[1].array.as_list_opt::<i32>().filter(|_| !operands[1].is_constant())?;
                let (nulls, mut picks) = (operands[0].nulls_with(&operands[1], rows), Vec::new());
                let offsets = OffsetBuffer::from_lengths((0..rows).map(|row| {
                    let before = picks.len();
                    if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                        picks.extend(
                            items(lists, row).map(|item| (0, item)).chain(items(others, row).map(|item| (1, item))),
                        );
                    }
                    picks.len() - before
                }));
                list_of(offsets, interleave(&[lists.values(), others.values()], &picks).ok()?, nulls).ok()
            }
        }
    }
}

/// For each row, a list with an item from each operand.
pub fn of_items(operands: &[Operand], rows: usize) -> Option<ArrayRef> {
    i32::try_from(rows * operands.len()).ok()?;
    let arrays: Vec<_> = operands.iter().map(|operand| operand.array.as_ref()).collect();
    let mut picks = Vec::with_capacity(rows * operands.len());
    (0..rows).for_each(|row| picks.extend(operands.iter().map(|operand| operand.at(row)).enumerate()));
    list_of(OffsetBuffer::from_repeated_length(operands.len(), rows), interleave(&arrays, &picks).ok()?, None).ok()
}

fn items(lists: &ListArray, row: usize) -> Range<usize> {
    lists.offsets()[row] as usize..lists.offsets()[row + 1] as usize
}

/// From the first list's first item on, whether each is its row's value of the operand.
fn same_items(lists: &ListArray, sought: &Operand) -> Option<BooleanBuffer> {
    let (first, end) = (lists.offsets()[0] as usize, lists.offsets()[lists.len()] as usize);
    if sought.is_constant() && sought.nulls(1).is_some() {
        return Some(is_null(&lists.values().slice(first, end - first)).into_parts().0);
    }
    let sought = match sought.is_constant() {
        true => Operand::constant(sought.array.clone()),
        false => {
            let rows = (0..lists.len()).flat_map(|row| items(lists, row).map(move |_| row as u32));
            Operand::column(take(&sought.array, &UInt32Array::from_iter_values(rows), None).ok()?)
        }
    };
    Some(
        compare::same(&Operand::column(lists.values().slice(first, end - first)), &sought, end - first)?.into_parts().0,
    )
}

/// Makes each list anew from the items that `choose` appends.
fn pick(lists: &ListArray, mut choose: impl FnMut(Range<u32>, &mut Vec<u32>) -> Option<()>) -> Option<ArrayRef> {
    let (mut picks, mut offsets) = (Vec::new(), vec![0]);
    for (row, ends) in lists.offsets().windows(2).enumerate() {
        if lists.is_valid(row) {
            choose(ends[0] as u32..ends[1] as u32, &mut picks)?;
        }
        offsets.push(picks.len() as i32);
    }
    let items = take(lists.values(), &UInt32Array::from(picks), None).ok()?;
    list_of(OffsetBuffer::new(offsets.into()), items, lists.nulls().cloned()).ok()
}

/// PHP has orders of its own for null, for NaN and for two texts that are numbers.
fn sort(lists: &ListArray, descending: bool) -> Option<ArrayRef> {
    let values = lists.values();
    let by = |is_odd: &dyn Fn(usize) -> bool, most_odd, order: &dyn Fn(usize, usize) -> Ordering| {
        pick(lists, |items, picks| {
            let places = items.start as usize..items.end as usize;
            let is_plain = places.clone().all(|item| values.is_valid(item))
                && places.filter(|&item| is_odd(item)).count() <= most_odd;
            let first = is_plain.then_some(picks.len())?;
            picks.extend(items);
            picks[first..].sort_by(|&a, &b| {
                if descending { order(b as usize, a as usize) } else { order(a as usize, b as usize) }
            });
            Some(())
        })
    };
    match values.data_type() {
        DataType::Int64 => {
            let integers = values.as_primitive::<Int64Type>().values();
            by(&|_| false, 0, &|a, b| integers[a].cmp(&integers[b]))
        }
        DataType::Float64 => {
            let floats = values.as_primitive::<Float64Type>().values();
            by(&|item| floats[item].is_nan(), 0, &|a, b| compare::float_order(floats[a], floats[b]))
        }
        DataType::BinaryView => {
            let texts = values.as_binary_view();
            by(&|item| Numeral::of(texts.value(item)).is_some(), 1, &|a, b| texts.value(a).cmp(texts.value(b)))
        }
        _ => None,
    }
}
