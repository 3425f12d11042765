//! Arguments and errors, as they cross the boundary.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use crate::values::{Error, catch_panic, from_json};

/// For failures that the library's own checks rule out.
pub fn exception(error: Error) -> PhpException {
    PhpException::from_message(format!("flow_php: {error:?}"))
}

pub fn as_paths<'a>(paths: &'a [BinarySlice<u8>]) -> Vec<&'a Path> {
    paths.iter().map(|path| Path::new(OsStr::from_bytes(path))).collect()
}

pub fn parse<T: serde::de::DeserializeOwned>(json: &str) -> PhpResult<T> {
    from_json(json.as_bytes()).map_err(exception)
}

/// The body of a method. `ext-php-rs` makes an exception of a panic's message, so this adds the place to it.
pub fn guarded<T>(body: impl FnOnce() -> T) -> T {
    catch_panic(body).unwrap_or_else(|panic| std::panic::resume_unwind(Box::new(panic.with_place())))
}
