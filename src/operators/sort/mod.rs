//! A stable sort. Keys become bytes that compare in the wanted order. Each batch is sorted alone, while it is in
//! the cache. The output is then cut at sampled keys, and each section is merged from the batches by one worker, which
//! reads every batch in order.

mod by_key;
mod cutoff;
pub mod leading;
mod merge;
mod sorted;

pub use cutoff::Cutoff;
pub use merge::{Chunk, Merge, Run};
pub use sorted::{Keyed, SortKey, Sorted, are_in_order, encode_by, in_order};
