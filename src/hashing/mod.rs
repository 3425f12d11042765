//! Numbers distinct keys, for groups, joins and the dictionaries of files, and tells which keys may be in a set.

mod byte_keys;
mod grouper;
mod inline_keys;
mod joined_keys;
mod key_filter;
mod narrow_keys;
mod prefetch;
mod row_hash;
mod slots;
mod word_keys;

pub use grouper::Grouper;
pub use key_filter::{KeyFilter, KeyTest};
pub use prefetch::{AHEAD, CACHED_BYTES, prefetch};
pub use row_hash::{MIXER, hash_rows};
pub use slots::NO_GROUP;
