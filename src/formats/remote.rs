//! What the pipeline asks of a format that reads an object by ranges. No worker waits for the network: the pipeline
//! fetches what a format names, and only then hands its slices on.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use futures::future::BoxFuture;
use serde_json::Value;

use super::slice::{Slice, Wanted};
use crate::hashing::KeyTest;
use crate::memory::Reservation;
use crate::store::objects::{Fetched, Object, StoreFailure};
use crate::values::{Error, Result};

/// An object this small comes whole with the first request.
const WHOLE_BYTES: u64 = 256 << 10;

/// Of a larger one, this much of the end. It holds most footers.
const TAIL_BYTES: u64 = 64 << 10;

pub type Opening = BoxFuture<'static, Result<Box<dyn OpenObject>>>;

/// Makes the work of opening an object, which runs beside the requests, for many objects at once.
pub type OpenRemote = dyn Fn(Arc<Object>, Value, Vec<KeyTest>) -> Result<Opening>;

pub trait OpenObject: Send {
    /// All its slices. Takes what they cover off `wanted`.
    fn portions(self: Box<Self>, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Portion>>;
}

/// Slices that can be read once these ranges have arrived.
pub struct Portion {
    pub ranges: Vec<Range<u64>>,
    /// What is here already, which they are added to.
    pub known: Fetched,
    pub arrived: Arc<OnceLock<Arrived>>,
    pub slices: Vec<Slice>,
}

pub struct Arrived {
    pub bytes: Fetched,
    /// Goes back to the budget with the last slice.
    pub _share: Reservation,
}

pub fn first_range(size: u64) -> Range<u64> {
    if size <= WHOLE_BYTES { 0..size } else { size - TAIL_BYTES..size }
}

pub fn unreadable(path: &Path, failure: &StoreFailure) -> Error {
    Error::Io { message: format!("Cannot read \"{}\": {}.", path.display(), failure.reason) }
}
