//! What happens to rows between a source and a sink. Operators work on batches and know nothing of scheduling.

pub mod aggregate;
pub mod changes;
pub mod expand;
pub mod join;
pub mod keys;
pub mod partition;
mod radix;
mod row_sizes;
mod row_step;
pub mod scatter;
pub mod seen_keys;
pub mod sort;
pub mod window;

pub use row_step::{Rejected, RowStep};

/// A row's place in its stage's input: it orders rows whichever worker saw them.
pub type Position = u64;
