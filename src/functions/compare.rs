use std::cmp::Ordering;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int32Type, Int64Type};
use arrow_array::{ArrowPrimitiveType, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, i256};
use arrow_schema::DataType;
use serde::Deserialize;

use super::Operand;
use super::equality::nested_keys;
use crate::values::decimal;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    /// The comparison that gives the same answer with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    #[inline]
    fn collect(self, rows: usize, order: impl Fn(usize) -> Ordering) -> BooleanBuffer {
        match self {
            Self::Equal => BooleanBuffer::collect_bool(rows, |row| order(row).is_eq()),
            Self::Less => BooleanBuffer::collect_bool(rows, |row| order(row).is_lt()),
            Self::Greater => BooleanBuffer::collect_bool(rows, |row| order(row).is_gt()),
            _ => !&self.negated().collect(rows, order),
        }
    }
}

/// The zeros are equal; NaN equals itself and is the largest.
#[inline]
pub fn float_order(left: f64, right: f64) -> Ordering {
    left.partial_cmp(&right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
}

pub fn compare(comparison: Comparison, left: &Operand, right: &Operand, rows: usize) -> Option<BooleanArray> {
    let values = match (left.array.data_type(), right.array.data_type()) {
        (DataType::Null, _) | (_, DataType::Null) => BooleanBuffer::new_unset(rows),
        (DataType::Int64, DataType::Int64) => primitives::<Int64Type>(comparison, left, right, rows, |a, b| a.cmp(&b)),
        (DataType::Int32, DataType::Int32) => primitives::<Int32Type>(comparison, left, right, rows, |a, b| a.cmp(&b)),
        (DataType::Float64, DataType::Float64) => primitives::<Float64Type>(comparison, left, right, rows, float_order),
        (DataType::Int64, DataType::Float64) => integers_with_floats(comparison, left, right, rows),
        (DataType::Float64, DataType::Int64) => integers_with_floats(comparison.mirrored(), right, left, rows),
        (DataType::Decimal128(_, a), DataType::Decimal128(_, b)) if a == b => {
            primitives::<Decimal128Type>(comparison, left, right, rows, |a, b| a.cmp(&b))
        }
        (DataType::Decimal128(_, a), DataType::Decimal128(_, b)) => {
            let (left_factor, right_factor) = (decimal::factor(a.max(b) - a)?, decimal::factor(a.max(b) - b)?);
            let widen = |units, factor| i256::from_i128(units).wrapping_mul(i256::from_i128(factor));
            primitives::<Decimal128Type>(comparison, left, right, rows, |a, b| {
                widen(a, left_factor).cmp(&widen(b, right_factor))
            })
        }
        (DataType::Boolean, DataType::Boolean) => {
            let (a, b) = (left.array.as_boolean(), right.array.as_boolean());
            comparison.collect(rows, |row| a.value(left.at(row)).cmp(&b.value(right.at(row))))
        }
        (DataType::BinaryView, DataType::BinaryView) => strings(comparison, left, right, rows),
        (a, b) if a.is_nested() && b.is_nested() => {
            strings(comparison, &left.with(nested_keys(&left.array)), &right.with(nested_keys(&right.array)), rows)
        }
        _ => return None,
    };
    Some(BooleanArray::new(values, left.nulls_with(right, rows)))
}

pub fn same(left: &Operand, right: &Operand, rows: usize) -> Option<BooleanArray> {
    let equal = compare(Comparison::Equal, left, right, rows)?;
    let present = |side: &Operand| side.nulls(rows).map_or(BooleanBuffer::new_set(rows), NullBuffer::into_inner);
    let (left, right) = (present(left), present(right));
    Some(BooleanArray::new(&(&(&left & &right) & equal.values()) | &!&(&left | &right), None))
}

pub fn starts_with(text: &Operand, prefix: &Operand, rows: usize) -> Option<BooleanArray> {
    let (texts, prefixes) = (text.array.as_binary_view_opt()?, prefix.array.as_binary_view_opt()?);
    let values =
        BooleanBuffer::collect_bool(rows, |row| texts.value(text.at(row)).starts_with(prefixes.value(prefix.at(row))));
    Some(BooleanArray::new(values, text.nulls_with(prefix, rows)))
}

#[inline]
fn primitives<T: ArrowPrimitiveType>(
    comparison: Comparison,
    left: &Operand,
    right: &Operand,
    rows: usize,
    order: impl Fn(T::Native, T::Native) -> Ordering,
) -> BooleanBuffer {
    let (a, b) = (&left.array.as_primitive::<T>().values()[..], &right.array.as_primitive::<T>().values()[..]);
    match (left.is_constant(), right.is_constant()) {
        // The commonest case, in a form that the compiler turns into vector instructions.
        (false, true) => {
            let (a, constant) = (&a[..rows], b[0]);
            comparison.collect(rows, |row| order(a[row], constant))
        }
        _ => comparison.collect(rows, |row| order(a[left.at(row)], b[right.at(row)])),
    }
}

fn integers_with_floats(comparison: Comparison, left: &Operand, right: &Operand, rows: usize) -> BooleanBuffer {
    let (a, b) = (left.array.as_primitive::<Int64Type>(), right.array.as_primitive::<Float64Type>());
    comparison.collect(rows, |row| {
        let (integer, float) = (a.value(left.at(row)), b.value(right.at(row)));
        // Past 2^53 several integers round to one float, so only a tie needs a closer look.
        float_order(integer as f64, float).then_with(|| i128::from(integer).cmp(&(float as i128)))
    })
}

fn strings(comparison: Comparison, left: &Operand, right: &Operand, rows: usize) -> BooleanBuffer {
    let (a, b) = (left.array.as_binary_view(), right.array.as_binary_view());
    if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
        return comparison.collect(rows, |row| a.value(left.at(row)).cmp(b.value(right.at(row))));
    }
    let (a_views, b_views) = (&a.views()[..], &b.views()[..]);
    let equal = BooleanBuffer::collect_bool(rows, |row| {
        let (a_row, b_row) = (left.at(row), right.at(row));
        let (a_view, b_view) = (a_views[a_row], b_views[b_row]);
        // A view starts with the length and four bytes, and holds up to twelve whole.
        if b_view as u32 <= 12 {
            a_view == b_view
        } else {
            a_view as u64 == b_view as u64 && a.value(a_row) == b.value(b_row)
        }
    });
    if comparison == Comparison::Equal { equal } else { !&equal }
}
