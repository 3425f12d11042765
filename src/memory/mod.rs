//! The byte budget of a run, and the files that take what does not fit.

mod allocator;
mod budget;
mod prefault;
mod process;
mod read;
mod spill;

pub use allocator::{release, share_empty_pages};
pub use budget::{Budget, Reservation};
pub use process::{PerProcess, with_signals_blocked};
pub use read::{read_at, to_overwrite};
pub use spill::{SpillFile, Spilled};
