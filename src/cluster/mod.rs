//! A client of Spark Connect, on `tonic`. PHP writes the SQL; this carries it there, and the rows back.

mod arrow;
mod execution;
mod failure;
mod messages;
mod operation;
mod server;
mod session;

pub use execution::SparkEvent;
pub use failure::SparkFailure;
pub use session::{Call, Session, release_all};
