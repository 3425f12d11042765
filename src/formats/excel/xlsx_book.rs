use std::io;
use std::path::Path;

use rust_xlsxwriter::{Format, Workbook};

use super::book::{Book, Value};
use super::serial;
use crate::formats::StagedFile;
use crate::values::decimal::MAX_DIGITS;

/// Nearly the size of the usual level, in half its time.
const COMPRESSION_LEVEL: u8 = 2;

/// At most what a cell takes in XML, and each byte of its text.
const CELL_BYTES: u64 = 100;
const ESCAPE_BYTES: u64 = 7;

pub struct XlsxBook {
    workbook: Workbook,
    name: Format,
    date: Format,
    datetime: Format,
    /// By scale.
    decimals: Vec<Format>,
    most_bytes: u64,
}

impl XlsxBook {
    pub fn new(directory: &Path, date_format: &str, datetime_format: &str) -> io::Result<Self> {
        let mut workbook = Workbook::new();
        workbook.set_tempdir(directory).map_err(io::Error::other)?.set_zip_compression_level(COMPRESSION_LEVEL);
        let number = |format: &str| Format::new().set_num_format(format);
        let decimal = |scale: u8| number(format!("0.{}", "0".repeat(scale.min(30).into())).trim_end_matches('.'));
        Ok(Self {
            workbook,
            name: Format::new().set_bold(),
            date: number(date_format),
            datetime: number(datetime_format),
            decimals: (0..=MAX_DIGITS).map(decimal).collect(),
            most_bytes: 0,
        })
    }
}

impl Book for XlsxBook {
    fn add_sheet(&mut self, name: &str) -> io::Result<()> {
        let sheet = self.workbook.add_worksheet_with_constant_memory();
        sheet.and_then(|sheet| sheet.set_name(name)).map(drop).map_err(io::Error::other)
    }

    fn write(&mut self, sheet: usize, row: u32, column: u16, value: Value) -> io::Result<()> {
        let sheet = &mut self.workbook.worksheets_mut()[sheet];
        self.most_bytes +=
            CELL_BYTES + if let Value::Text(text) = value { ESCAPE_BYTES * text.len() as u64 } else { 0 };
        match value {
            Value::Null => return Ok(()),
            Value::Boolean(truth) => sheet.write_boolean(row, column, truth),
            Value::Number(number) => sheet.write_number(row, column, number),
            Value::Decimal(number, scale) => {
                sheet.write_number_with_format(row, column, number, &self.decimals[usize::from(scale)])
            }
            Value::Text(text) => sheet.write_string(row, column, text),
            Value::Name(name) => sheet.write_string_with_format(row, column, name, &self.name),
            Value::Date(day) => sheet.write_number_with_format(row, column, serial::of_moment(day), &self.date),
            Value::Datetime(at) => sheet.write_number_with_format(row, column, serial::of_moment(at), &self.datetime),
        }
        .map(drop)
        .map_err(io::Error::other)
    }

    fn save(&mut self, widths: &[Vec<usize>], has_header: bool, file: &mut StagedFile) -> io::Result<()> {
        for (sheet, widths) in self.workbook.worksheets_mut().iter_mut().zip(widths) {
            sheet.set_freeze_panes(has_header.into(), 0).map_err(io::Error::other)?;
            for (column, &width) in (0..).zip(widths) {
                sheet.set_column_width(column, width as f64).map_err(io::Error::other)?;
            }
        }
        // Not every program opens ZIP64, so it is only for a sheet that may need it.
        self.workbook.use_zip_large_file(self.most_bytes > u32::MAX.into());
        self.workbook.save_to_writer(file).map_err(io::Error::other)
    }
}
