//! The byte budget of a run, and the files that take what does not fit.

mod allocator;
mod budget;
mod spill;

pub use budget::{Budget, Reservation};
pub use spill::{SpillFile, Spilled};
