//! Where files are kept. A path is bytes with slashes between its names.

mod interface;
mod local;
#[cfg(feature = "object-stores")]
pub mod objects;

pub use interface::{Entries, Kind, Store};
pub use local::{LocalDisk, on_disk};
