use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, BooleanArray, Int64Array, StructArray, UInt32Array, new_null_array};
use arrow_buffer::OffsetBuffer;
use arrow_select::nullif::nullif;
use arrow_select::take::take;
use serde::Deserialize;

use super::operand::Lazy;
use crate::values::{Batch, ByteString, list_of, map_of, parse, structure_of};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nested {
    /// That of a structure, by position.
    Field(usize),
    /// An item of a list. Unless it is optional, a list that is too short is declined.
    Item {
        position: usize,
        optional: bool,
    },
    /// The items of a list or a map.
    Size,
    /// The value of a map under a key. Unless it is optional, a map without it is declined.
    Entry {
        key: ByteString,
        optional: bool,
    },
    /// Those of a map, as a list.
    Keys,
    Values,
}

impl Nested {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        match self {
            &Self::Field(position) => field(values.as_struct_opt()?, position),
            &Self::Item { position, optional } => {
                let lists = values.as_list_opt::<i32>()?;
                find(values, lists.offsets(), lists.values(), optional, |mut items| items.nth(position))
            }
            Self::Entry { key, optional } => {
                let maps = values.as_map_opt()?;
                let (names, numbers) = (maps.keys().as_binary_view_opt(), maps.keys().as_primitive_opt::<Int64Type>());
                let number = parse::integer(&key.0);
                let is_key = |&entry: &usize| match names {
                    Some(names) => names.value(entry) == key.0,
                    None => numbers.map(|numbers| numbers.value(entry)) == number,
                };
                find(values, maps.offsets(), maps.values(), *optional, |mut entries| entries.find(is_key))
            }
            Self::Keys | Self::Values => {
                let maps = values.as_map_opt()?;
                let items = if let Self::Keys = self { maps.keys() } else { maps.values() };
                list_of(maps.offsets().clone(), items.clone(), maps.nulls().cloned()).ok()
            }
            Self::Size => {
                let offsets = values
                    .as_list_opt::<i32>()
                    .map(|lists| lists.offsets())
                    .or(values.as_map_opt().map(|maps| maps.offsets()))?;
                Some(Arc::new(Int64Array::new(
                    offsets.lengths().map(|length| length as i64).collect(),
                    values.nulls().cloned(),
                )))
            }
        }
    }
}

/// Evaluates a function whose one column is the items of the lists, or the values of the maps.
pub fn each(function: &impl Lazy, values: &ArrayRef) -> Option<ArrayRef> {
    let (maps, nulls) = (values.as_map_opt(), values.nulls().cloned());
    let (offsets, items) = match maps {
        Some(maps) => (maps.offsets(), maps.values()),
        None => values.as_list_opt::<i32>().map(|lists| (lists.offsets(), lists.values()))?,
    };
    let (first, rows) = (offsets[0] as usize, (offsets[values.len()] - offsets[0]) as usize);
    let results = function.evaluate(&Batch { columns: vec![items.slice(first, rows)], rows })?;
    let offsets = OffsetBuffer::from_lengths(offsets.lengths());
    match maps {
        Some(maps) => map_of(offsets, maps.keys().slice(first, rows), results, nulls).ok(),
        None => list_of(offsets, results, nulls).ok(),
    }
}

/// Makes structures anew, by functions whose columns are the fields. Each comes with whether it may give null.
pub fn project(functions: &[(impl Lazy, bool)], values: &ArrayRef) -> Option<ArrayRef> {
    let structures = values.as_struct_opt()?;
    let columns = (0..structures.num_columns()).map(|position| field(structures, position)).collect::<Option<_>>()?;
    let batch = Batch { columns, rows: values.len() };
    let fields = functions.iter().map(|(function, is_nullable)| {
        function.evaluate(&batch).filter(|field| *is_nullable || field.logical_null_count() == values.null_count())
    });
    structure_of(fields.collect::<Option<_>>()?, values.nulls().cloned(), values.len()).ok()
}

fn field(structures: &StructArray, position: usize) -> Option<ArrayRef> {
    let field = structures.column(position);
    match structures.nulls().filter(|_| !field.data_type().is_null()) {
        Some(nulls) => nullif(field, &BooleanArray::new(!nulls.inner(), None)).ok(),
        None => Some(field.clone()),
    }
}

/// One item of each container, which `place` picks from the positions of its items.
fn find(
    containers: &ArrayRef,
    offsets: &[i32],
    items: &ArrayRef,
    optional: bool,
    place: impl Fn(Range<usize>) -> Option<usize>,
) -> Option<ArrayRef> {
    let nulls = containers.nulls();
    let place = |row: usize| {
        nulls.is_none_or(|nulls| nulls.is_valid(row)).then_some(())?;
        place(offsets[row] as usize..offsets[row + 1] as usize).map(|place| place as u32)
    };
    let places: UInt32Array = (0..containers.len()).map(place).collect();
    (optional || places.null_count() == containers.null_count()).then_some(())?;
    match places.null_count() == places.len() {
        true => Some(new_null_array(items.data_type(), places.len())),
        false => take(items, &places, None).ok(),
    }
}
