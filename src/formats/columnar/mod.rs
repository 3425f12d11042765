//! Between our types and Arrow's, for the formats whose crates work with those.

mod decode;
mod encode;
mod fields;
pub mod layouts;
mod narrow_floats;
pub mod zone_names;

#[cfg(feature = "spark")]
pub use decode::Misfit;
pub use decode::{decode, plain};
pub use encode::{encode, file_field, first_bad_value, needs_arrow_schema, published};
pub use fields::{Description, JSON_EXTENSION, UNREADABLE_KEY, UUID_EXTENSION, field_of, widens};
pub use narrow_floats::from_single;
