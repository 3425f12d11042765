//! Numbers distinct keys, for groups, joins and the dictionaries of files.

mod byte_keys;
mod grouper;
mod inline_keys;
mod joined_keys;
mod narrow_keys;
mod prefetch;
mod slots;
mod word_keys;

pub use grouper::Grouper;
pub use prefetch::{AHEAD, CACHED_BYTES, prefetch};
pub use slots::NO_GROUP;
