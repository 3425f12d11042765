//! What the pipeline asks of a format to read it. A `Value` is what PHP has found out about one file.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::blocks::{Block, Decoded, TextFormat};
#[cfg(feature = "object-stores")]
use super::remote::OpenRemote;
pub use super::slice::{Slice, Wanted};
use crate::hashing::KeyTest;
use crate::values::{Result, from_value};

pub enum Reader {
    /// The pipeline cuts the file into blocks, which may come from an archive or a stream.
    Text(Box<OpenText>),
    /// The format cuts the file into slices.
    Binary(Arc<dyn BinaryReader>),
}

pub type OpenText = dyn Fn(Value) -> Result<Arc<DecodeBlock>>;
type DecodeBlock = dyn Fn(Block) -> Result<Decoded> + Send + Sync;

impl Reader {
    pub fn text<Format: TextFormat + DeserializeOwned>(options: Value) -> Result<Self> {
        let format = Arc::new(from_value::<Format>(options)?);
        Ok(Self::Text(Box::new(move |layout| {
            let (format, layout) = (format.clone(), from_value::<Format::Layout>(layout)?);
            Ok(Arc::new(move |block| format.decode(&layout, block)))
        })))
    }
}

pub trait BinaryReader: Send + Sync {
    /// The offset and the limit, if the format applies them itself.
    fn wanted(&self) -> Wanted {
        Wanted { skip: 0, take: usize::MAX }
    }

    /// Runs on a worker, for several files at once. Rows that fail one of the tests may be left out.
    fn open(self: Arc<Self>, file: Value, key_tests: Vec<KeyTest>) -> Result<Box<dyn OpenFile>>;

    /// `None` unless the format can read an object by ranges.
    #[cfg(feature = "object-stores")]
    fn remote(self: Arc<Self>) -> Option<Box<OpenRemote>> {
        None
    }
}

pub trait OpenFile: Send {
    /// The next slices, and none at the end. Takes what they cover off `wanted`. A format that can only be read from
    /// front to back does that much here, a little at a time, and leaves the rest of the work to its slices.
    fn next_slices(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Slice>>;
}
