//! What happens to rows between a source and a sink. Operators work on batches and know nothing of scheduling.

pub mod aggregate;
mod byte_keys;
pub mod changes;
pub mod expand;
pub mod grouper;
pub mod join;
pub mod keys;
pub mod partition;
mod prefetch;
mod row_step;
pub mod scatter;
pub mod seen_keys;
mod slots;
pub mod sort;
pub mod window;
mod word_keys;

pub use row_step::RowStep;

/// A row's place in its stage's input: it orders rows whichever worker saw them.
pub type Position = u64;
