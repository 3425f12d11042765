use serde::Deserialize;

use super::array::Array;
use super::builder::{Object, Reading};
use super::syntax::{BYTE_ORDER_MARK, DEEPEST};
use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::formats::rejects::{LineBreaks, Rejects};
use crate::functions::json_text::Cursor;
use crate::values::{Batch, Field, Result};

#[derive(Debug, Deserialize)]
pub struct JsonExtractor {
    fields: Vec<Field>,
    /// One for each field that is in the files.
    readings: Vec<Reading>,
    /// The names that records may have besides.
    skipped: Vec<String>,
    allows_other_names: bool,
    max_depth: usize,
    longest_record: usize,
}

#[derive(Debug, Deserialize)]
pub struct JsonFile {
    columns: Vec<Origin<()>>,
    /// `None` for lines.
    array: Option<Array>,
}

impl TextFormat for JsonExtractor {
    type Layout = JsonFile;

    fn decode(&self, file: &JsonFile, block: Block) -> Result<Decoded> {
        match &file.array {
            Some(array) => array.decode(block, |pieces, is_start, rejects| {
                self.convert(file, |records| {
                    let read = |offset, elements: &&[u8]| {
                        let note = |start| rejects.note_rows([offset + start]);
                        self.read_elements(elements, is_start, records, note).map(|()| offset + elements.len())
                    };
                    pieces.iter().try_fold(0, read).map(drop)
                })
            }),
            None => block.lines(LineBreaks::LineFeed, |pieces, rejects| {
                self.convert(file, |records| {
                    let read = |offset, lines: &&[u8]| {
                        self.read_lines(lines, offset, records, rejects).map(|()| offset + lines.len())
                    };
                    pieces.iter().try_fold(0, read).map(drop)
                })
            }),
        }
    }
}

impl JsonExtractor {
    fn convert(&self, file: &JsonFile, read: impl FnOnce(&mut Object) -> Option<()>) -> Result<Option<Batch>> {
        let origins = file.columns.iter().zip(&self.fields);
        let body = origins.filter(|(origin, _)| matches!(origin, Origin::Body(()))).map(|(_, field)| field);
        let mut records = Object::new(body.zip(&self.readings), &self.skipped, self.allows_other_names);
        let read = read(&mut records).and_then(|()| records.finish());
        read.map(|(columns, rows)| Origin::complete(&file.columns, &self.fields, columns, rows)).transpose()
    }

    fn read_elements(
        &self,
        elements: &[u8],
        is_start: bool,
        records: &mut Object,
        mut note_start: impl FnMut(usize),
    ) -> Option<()> {
        simdutf8::basic::from_utf8(elements).ok()?;
        let mut cursor = Cursor::across_lines(elements, self.max_depth.min(DEEPEST));
        while cursor.position < elements.len() {
            (is_start && records.rows == 0 || cursor.accept(b',')).then(|| cursor.peek())??;
            let start = cursor.position;
            note_start(start);
            records.read(&mut cursor)?;
            (cursor.position - start <= self.longest_record).then_some(())?;
        }
        Some(())
    }

    fn read_lines(&self, lines: &[u8], offset: usize, records: &mut Object, rejects: &mut Rejects) -> Option<()> {
        let is_utf8 = |text| simdutf8::basic::from_utf8(text).is_ok();
        let line_end = |start| memchr::memchr(b'\n', &lines[start..]).map_or(lines.len(), |at| start + at + 1);
        let (is_all_utf8, depth) = (is_utf8(lines), self.max_depth.min(DEEPEST));
        let mut cursor = Cursor::new(lines, depth);
        while cursor.position < lines.len() {
            let (start, row) = (cursor.position, records.rows);
            cursor.accept_word(BYTE_ORDER_MARK);
            let is_read = (is_all_utf8 || is_utf8(&lines[start..line_end(start)]))
                && (cursor.peek()? == b'\n' || records.read(&mut cursor).is_some())
                && cursor.accept(b'\n');
            rejects.note_rows((records.rows > row).then_some(offset + start));
            if !is_read {
                cursor = Cursor::new(lines, depth);
                cursor.position = line_end(start);
                rejects.add(offset + start..offset + cursor.position, row, records.rows > row)?;
            }
            (cursor.position - start <= self.longest_record).then_some(())?;
        }
        Some(())
    }
}
