use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, Int64Array, UInt32Array, new_null_array};
use arrow_select::nullif::nullif;
use arrow_select::take::take;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nested {
    /// That of a structure, by position.
    Field(usize),
    /// An item of a list. Unless it is optional, a list that is too short is declined.
    Item { position: usize, optional: bool },
    /// The items of a list or a map.
    Size,
}

impl Nested {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        match self {
            &Self::Field(position) => {
                let field = values.as_struct_opt()?.column(position);
                match values.nulls().filter(|_| !field.data_type().is_null()) {
                    Some(nulls) => nullif(field, &BooleanArray::new(!nulls.inner(), None)).ok(),
                    None => Some(field.clone()),
                }
            }
            &Self::Item { position, optional } => {
                let lists = values.as_list_opt::<i32>()?;
                let place = |row| {
                    let is_there = lists.is_valid(row) && position < lists.value_length(row) as usize;
                    is_there.then(|| lists.offsets()[row] as u32 + position as u32)
                };
                let places: UInt32Array = (0..lists.len()).map(place).collect();
                (optional || places.null_count() == lists.null_count()).then_some(())?;
                match places.null_count() == places.len() {
                    true => Some(new_null_array(lists.values().data_type(), places.len())),
                    false => take(lists.values(), &places, None).ok(),
                }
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
