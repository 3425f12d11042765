use crate::plan::Request;
use crate::values::{Batch, Meter, Result};

const TYPICAL_ROW_BYTES: usize = 64;

/// A unit of input, which a worker turns into rows.
pub struct Morsel {
    pub(super) bytes: usize,
    pub(super) load: Box<Load>,
}

type Load = dyn FnOnce(&mut dyn FnMut(Piece)) -> Result<()> + Send;

pub enum Piece {
    Rows(Batch),
    /// Rows that only PHP can read.
    Declined(Request),
}

impl Morsel {
    pub fn new(bytes: usize, load: impl FnOnce(&mut dyn FnMut(Piece)) -> Result<()> + Send + 'static) -> Self {
        Self { bytes, load: Box::new(load) }
    }

    pub fn lazy(bytes: usize, make: impl FnOnce() -> Result<Batch> + Send + 'static) -> Self {
        Self::new(bytes, |emit| make().map(|batch| emit(Piece::Rows(batch))))
    }

    /// Rows of unknown width.
    pub fn of_rows(rows: usize, make: impl FnOnce() -> Result<Batch> + Send + 'static) -> Self {
        Self::lazy(rows * TYPICAL_ROW_BYTES, make)
    }

    /// Charges its making to `meter`, but not what is done with its pieces.
    pub fn metered(self, meter: Meter) -> Self {
        Self::new(self.bytes, move |emit| {
            let taker = Meter::running();
            meter.charge(|| (self.load)(&mut |piece| taker.charge(|| emit(piece))))
        })
    }

    pub fn ready(batch: Batch) -> Self {
        Self::lazy(batch.rows * batch.columns.len() * 16, || Ok(batch))
    }
}
