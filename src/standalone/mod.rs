//! Reads or writes one local file on the caller's thread, for a script that has no library. The formats' readers and
//! writers are those of a pipeline. What they decline is an error here, since there is no PHP reference to ask.

pub mod csv;
mod extractor;
mod loader;
pub mod parquet;

pub use extractor::Extractor;
pub use loader::Loader;
