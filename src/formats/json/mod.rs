//! JSON lines. PHP chooses the types, and reads or writes whatever is out of the ordinary.

mod builder;
mod cursor;
mod extractor;
mod loader;

pub use extractor::JsonExtractor;
pub use loader::JsonLoader;
