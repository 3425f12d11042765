//! Values that differ from run to run.

use std::fs::File;
use std::io::Read;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use arrow_array::{ArrayRef, Int64Array};
use serde::Deserialize;

use crate::values::BytesBuilder;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Generated {
    /// The rows of a batch share one reading of the clock.
    Now,
    RandomUuid,
}

impl Generated {
    pub fn apply(self, rows: usize) -> Option<ArrayRef> {
        match self {
            Self::Now => {
                let micros = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_micros();
                Some(Arc::new(Int64Array::from_value(micros.try_into().ok()?, rows)))
            }
            Self::RandomUuid => {
                let (mut random, mut uuids) = (vec![0; 16 * rows], BytesBuilder::with_capacity(rows));
                File::open("/dev/urandom").ok()?.read_exact(&mut random).ok()?;
                for uuid in random.chunks_exact_mut(16) {
                    // The version and the variant of RFC 9562.
                    (uuid[6], uuid[8]) = (uuid[6] & 0x0f | 0x40, uuid[8] & 0x3f | 0x80);
                    uuids.push(uuid);
                }
                Some(uuids.finish())
            }
        }
    }
}
