use arrow_array::ArrayRef;
use serde::Deserialize;

use crate::values::{Batch, Field, Result, Scalar};

/// Where one file gets a column of the output from.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin<Locator> {
    Body(Locator),
    /// A partition value, the file's address, or null for a column that the file lacks.
    Constant(Scalar),
}

impl<Locator> Origin<Locator> {
    /// Puts the constants among the columns that were read.
    pub fn complete(origins: &[Self], fields: &[Field], mut columns: Vec<ArrayRef>, rows: usize) -> Result<Batch> {
        for (position, (origin, field)) in origins.iter().zip(fields).enumerate() {
            if let Self::Constant(value) = origin {
                columns.insert(position, value.repeat(&field.ty, rows)?);
            }
        }
        Ok(Batch { columns, rows })
    }
}
