//! Joins: by a hash table where equal keys are all that counts, and by sorted rows on any other condition.

pub mod buckets;
mod condition;
mod index;
mod layout;
mod least;
mod presence;
mod ranks;
mod search;
mod table;

pub use condition::{ConditionTable, Pairs};
pub use layout::Join;
pub use table::{Matches, Table};
