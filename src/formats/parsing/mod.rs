//! Cells of text as typed values, by the rules that CSV and XML share.

mod cell;
mod convert;
pub mod formula;
mod outline;
mod recent_days;
mod regional_date;
mod regional_number;
mod shape;
mod short_number;
mod spelling;
mod witnesses;

pub use cell::{Cell, CellTable, trim_spaces};
pub use convert::{Column, Reading, Rules};
pub use spelling::{DateFormats, Spelling, of_column};
pub use witnesses::Witnesses;
