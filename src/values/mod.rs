//! Types, batches of columns, and the text forms of single values.

mod batch;
mod bytes_builder;
pub mod calendar;
pub mod decimal;
pub mod digits;
mod error;
mod extent;
pub mod float_text;
mod from_json;
mod meter;
mod panic;
mod parallel;
pub mod parse;
mod scalar;
mod type_name;
mod types;

pub use batch::{Batch, compact, concat, rows_where};
pub use bytes_builder::{BytesBuilder, short_view};
pub use error::{Error, Result};
pub use extent::{extent, extent_of};
pub use from_json::{from_json, from_value};
pub use meter::Meter;
pub use panic::{catch_panic, record_panics};
pub use parallel::map_in_parallel;
pub use scalar::{ByteString, Scalar};
pub use types::{Field, Type, list_of, map_of, structure_of};
