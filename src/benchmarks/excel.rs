use std::io::Cursor;

use calamine::{Reader, Xlsx};
use zip::ZipArchive;

use super::measure::{compare, rows};
use crate::formats::excel::source::{Choice, Item, next};
use crate::formats::excel::xlsx::items;

pub fn run() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().set_name("Data").unwrap();
    for row in 0..rows().min(1 << 20) as u32 {
        sheet.write(row, 0, row).unwrap().write(row, 1, format!("SKU-{}", row % 10_000)).unwrap();
        sheet.write(row, 2, f64::from(row) / 100.0).unwrap();
    }
    let file: bytes::Bytes = book.save_to_buffer().unwrap().into();
    let ours = || {
        let mut items = items(ZipArchive::new(Cursor::new(file.clone())).unwrap(), Choice::Visible, u64::MAX);
        let cells = |item| if let Item::Row(row) = item { row.cells.len() } else { 0 };
        std::iter::from_fn(|| next(&mut items).unwrap()).map(cells).sum::<usize>()
    };
    let library = || {
        let mut book = Xlsx::new(Cursor::new(&file)).unwrap();
        let mut cells = book.worksheet_cells_reader("Data").unwrap();
        std::iter::from_fn(|| cells.next_cell().unwrap()).count()
    };
    compare("XLSX reader, `calamine`", "3 columns", ours, library);
}
