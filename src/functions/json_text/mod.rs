//! The tokens of JSON, for files and for cells alike.

mod cursor;
mod write;

pub use cursor::Cursor;
pub use write::{Escapes, is_plain, separated};
