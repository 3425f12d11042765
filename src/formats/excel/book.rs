//! What the loader asks of a kind of workbook to write it.

use std::io;

use crate::formats::StagedFile;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    /// With the decimals to show.
    Decimal(f64, u8),
    Text(&'a str),
    Name(&'a str),
    /// As microseconds since 1970.
    Date(i64),
    Datetime(i64),
}

/// Sheets go by their number, and rows and columns count from 0. The rows of a sheet wait in a nameless file.
pub trait Book {
    fn add_sheet(&mut self, name: &str) -> io::Result<()>;

    /// Gets every cell of a sheet, in order.
    fn write(&mut self, sheet: usize, row: u32, column: u16, value: Value) -> io::Result<()>;

    /// `widths` are in characters, by sheet and column.
    fn save(&mut self, widths: &[Vec<usize>], has_header: bool, file: &mut StagedFile) -> io::Result<()>;
}
