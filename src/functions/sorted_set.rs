//! A set of values in the form that is compared with the bounds in a file's statistics.

use std::borrow::Borrow;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;

#[derive(Clone, Debug)]
pub struct SortedSet {
    numbers: Vec<i128>,
    strings: Vec<Vec<u8>>,
    /// Whether everything between the first and the last counts as a member.
    is_span: bool,
}

impl SortedSet {
    pub fn new(mut numbers: Vec<i128>, mut strings: Vec<Vec<u8>>) -> Self {
        numbers.sort_unstable();
        strings.sort_unstable();
        Self { numbers, strings, is_span: false }
    }

    /// The values of some pieces of a column, or unless `keeps_all` the span from the least to the greatest.
    pub fn of_values(parts: &[ArrayRef], keeps_all: bool) -> Self {
        fn kept<T: Ord + Copy>(values: impl Iterator<Item = T>, keeps_all: bool) -> Vec<T> {
            if keeps_all {
                return values.collect();
            }
            let ends = values.map(|value| [value; 2]).reduce(|[min, max], [value, _]| [min.min(value), max.max(value)]);
            ends.into_iter().flatten().collect()
        }
        let numbers = parts.iter().flat_map(|part| {
            let numbers = whole_numbers(part).unwrap_or_default().into_iter().enumerate();
            numbers.filter_map(|(row, number)| part.is_valid(row).then_some(number))
        });
        let strings = parts.iter().filter_map(|part| part.as_binary_view_opt()).flatten().flatten();
        let strings = kept(strings, keeps_all).into_iter().map(<[u8]>::to_vec).collect();
        Self { is_span: !keeps_all, ..Self::new(kept(numbers, keeps_all), strings) }
    }

    /// For each pair of bounds, whether a member may lie within them. `None` for floats and booleans.
    pub fn has_members_between(&self, min: &ArrayRef, max: &ArrayRef) -> Option<BooleanBuffer> {
        let test = |any: &dyn Fn(usize) -> bool| {
            BooleanBuffer::collect_bool(min.len(), |row| min.is_null(row) || max.is_null(row) || any(row))
        };
        if let (Some(min), Some(max)) = (min.as_binary_view_opt(), max.as_binary_view_opt()) {
            return Some(test(&|row| self.any_between(&self.strings, min.value(row), max.value(row))));
        }
        let (min, max) = (whole_numbers(min)?, whole_numbers(max)?);
        Some(test(&|row| self.any_between(&self.numbers, &min[row], &max[row])))
    }

    fn any_between<T: Borrow<Key>, Key: Ord + ?Sized>(&self, sorted: &[T], min: &Key, max: &Key) -> bool {
        let below = sorted.partition_point(|member| member.borrow() < min);
        sorted.get(below).is_some_and(|member| member.borrow() <= max || self.is_span && below > 0)
    }
}

pub fn whole_numbers(array: &ArrayRef) -> Option<Vec<i128>> {
    Some(match array.data_type() {
        DataType::Int32 => array.as_primitive::<Int32Type>().values().iter().map(|&value| value.into()).collect(),
        DataType::Int64 => array.as_primitive::<Int64Type>().values().iter().map(|&value| value.into()).collect(),
        _ => array.as_primitive_opt::<Decimal128Type>()?.values().to_vec(),
    })
}
