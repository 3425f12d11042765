use serde::Deserialize;

use super::builder::{Object, Reading};
use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::formats::rejects::Rejects;
use crate::functions::json_text::Cursor;
use crate::values::{Batch, Field, Result};

/// The parser recurses, so deeper records go to PHP whatever the user's limit.
const DEEPEST: usize = 64;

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
}

impl TextFormat for JsonExtractor {
    type Layout = JsonFile;

    fn decode(&self, file: &JsonFile, block: Block) -> Result<Decoded> {
        block.lines(|pieces, rejects| self.convert(file, pieces, rejects))
    }
}

impl JsonExtractor {
    fn convert(&self, file: &JsonFile, pieces: &[&[u8]], rejects: &mut Rejects) -> Result<Option<Batch>> {
        let origins = file.columns.iter().zip(&self.fields);
        let body = origins.filter(|(origin, _)| matches!(origin, Origin::Body(()))).map(|(_, field)| field);
        let mut records = Object::new(body.zip(&self.readings), &self.skipped, self.allows_other_names);
        let read = pieces.iter().try_fold(0, |offset, lines| {
            self.read_lines(lines, offset, &mut records, rejects).map(|()| offset + lines.len())
        });
        let read = read.and_then(|_| records.finish());
        read.map(|(columns, rows)| Origin::complete(&file.columns, &self.fields, columns, rows)).transpose()
    }

    fn read_lines(&self, lines: &[u8], offset: usize, records: &mut Object, rejects: &mut Rejects) -> Option<()> {
        let is_utf8 = |text| simdutf8::basic::from_utf8(text).is_ok();
        let line_end = |start| memchr::memchr(b'\n', &lines[start..]).map_or(lines.len(), |at| start + at + 1);
        let (is_all_utf8, depth) = (is_utf8(lines), self.max_depth.min(DEEPEST));
        let mut cursor = Cursor::new(lines, depth);
        while cursor.position < lines.len() {
            let (start, row) = (cursor.position, records.rows);
            let is_read = (is_all_utf8 || is_utf8(&lines[start..line_end(start)]))
                && (cursor.peek()? == b'\n' || records.read(&mut cursor).is_some())
                && cursor.accept(b'\n');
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
