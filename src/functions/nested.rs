use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, Int64Array};
use arrow_select::nullif::nullif;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nested {
    /// Follows field positions through structures. A null on the way gives null.
    Field(Vec<usize>),
    /// The items of a list or a map.
    Size,
}

impl Nested {
    pub fn apply(&self, values: &ArrayRef) -> Option<ArrayRef> {
        match self {
            Self::Field(path) => path.iter().try_fold(values.clone(), |structure, &position| {
                let field = structure.as_struct_opt()?.column(position);
                match structure.nulls().filter(|_| !field.data_type().is_null()) {
                    Some(nulls) => nullif(field, &BooleanArray::new(!nulls.inner(), None)).ok(),
                    None => Some(field.clone()),
                }
            }),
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
