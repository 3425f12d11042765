//! Arguments and errors, as they cross the boundary.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::prelude::*;

use crate::pipeline::pool;
use crate::values::{Error, Result, catch_panic, from_json};

/// Fewer items than this are not worth starting the workers for.
const PARALLEL_FROM: usize = 16;

/// For failures outside a run.
pub fn exception(error: Error) -> PhpException {
    PhpException::from_message(match error {
        Error::Io { message } | Error::BadFile { message } | Error::InferredSchema { message } => message,
        Error::Write { destination, message } => format!("Cannot write \"{destination}\". {message}"),
        other => format!("flow_php: {other:?}"),
    })
}

/// Runs `work` where `map_in_parallel` has the workers, if there are enough `items` for them.
pub fn on_workers<T: Send>(items: usize, threads: usize, work: impl FnOnce() -> Result<T> + Send) -> PhpResult<T> {
    match items < PARALLEL_FROM {
        true => work(),
        false => pool::with_threads(pool::resolve_threads(threads)).and_then(|pool| pool.install(work)),
    }
    .map_err(exception)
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
