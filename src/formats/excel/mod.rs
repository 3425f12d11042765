//! Workbooks. A sheet can only be read from front to back, and PHP decides where its table starts and ends. So PHP
//! drives a [`Sheet`] on either backend, and the pipeline only writes.

mod book;
mod cell;
mod columns;
mod loader;
mod number_format;
mod ods;
mod ods_book;
mod ods_styles;
mod package;
mod padding;
mod part;
mod read_ahead;
mod serial;
mod sheet;
pub mod source;
mod strings;
mod tally;
mod workbook;
mod xls;
mod xls_styles;
pub mod xlsx;
mod xlsx_book;
mod xlsx_cells;

use std::sync::Arc;

pub use sheet::Sheet;
pub use workbook::sheet_names;

use super::format::Format;
use super::writer::Writer;
use crate::values::{Error, from_value};

pub const FORMAT: Format = Format {
    name: "excel",
    reader: |_| Err(Error::internal("a pipeline is fed the rows of a sheet")),
    writer: |options| Ok(Writer::Binary(Arc::new(Arc::new(from_value::<loader::ExcelLoader>(options)?)))),
};
