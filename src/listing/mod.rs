//! Finds the files of a path pattern in a store. PHP's `Walk` is the reference: both give the same files in the same
//! order.

mod glob;
mod order;
mod partitions;
mod pattern;
mod segment;
mod walk;

pub use partitions::Value;
pub use pattern::Pattern;
pub use walk::{Entry, Walk};
