//! A block cannot know whether it starts inside quotes. So its worker guesses where its first record starts and
//! scans from there. Only then does it wait for the unfinished record of the block before, which proves the guess
//! or has the block scanned again.

use std::cell::RefCell;
use std::ops::Range;

use bumpalo::Bump;
use serde::Deserialize;

use super::cells::Records;
use super::index::{Index, Table};
use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::formats::parsing::{self, CellTable, Column, Rules, Spelling, of_column};
use crate::formats::rejects::{LineBreaks, Rejects};
use crate::values::{Batch, Field, Result};

/// How many line breaks are tried as the start of a record, and how far each try looks until it has seen one end.
const GUESSES: usize = 8;
const GUESS_BYTES: [usize; 3] = [1 << 10, 8 << 10, 64 << 10];

#[derive(Debug, Default, Deserialize)]
pub struct CsvExtractor {
    pub fields: Vec<Field>,
    pub rules: Rules,
    /// By the place of a field, for the few that need one.
    pub readings: Vec<(usize, parsing::Reading)>,
}

#[derive(Debug, Deserialize)]
pub struct CsvFile {
    pub table: Table,
    /// For each field of the output, its cell.
    pub columns: Vec<Origin<usize>>,
    /// By the place of a field, for those that are not plain.
    #[serde(default)]
    pub spellings: Vec<(usize, Spelling)>,
}

impl TextFormat for CsvExtractor {
    type Layout = CsvFile;

    fn decode(&self, file: &CsvFile, mut block: Block) -> Result<Decoded> {
        let (bytes, dialect) = (block.read()?, file.table.dialect);
        let guess = if block.is_first() { 0 } else { guess_record_start(&bytes, &file.table) };
        let mut body = &bytes[guess..];
        let mut body_index = Index::scan_part(body, dialect);

        let Some(mut head) = block.receive() else { return Ok(Decoded::Nothing) };
        head.extend_from_slice(&bytes[..guess]);
        let mut head_index = Index::scan(&head, dialect);
        let joined;
        if head_index.consumed() < head.len() || head.ends_with(b"\r") && matches!(body, [] | [b'\n', ..]) {
            joined = [&head, body].concat();
            (body, body_index) = (&joined, Index::scan_part(&joined, dialect));
            head_index = Index::for_bytes(0);
        }
        let (pieces, unfinished) =
            ([&head[..head_index.consumed()], &body[..body_index.consumed()]], &body[body_index.consumed()..]);
        block.finish(&pieces, unfinished, LineBreaks::Any, |rejects| {
            self.convert(file, [(&head, &head_index), (body, &body_index)], rejects)
        })
    }
}

impl CsvExtractor {
    fn convert(&self, file: &CsvFile, pieces: [(&[u8], &Index); 2], rejects: &mut Rejects) -> Result<Option<Batch>> {
        let [(head_bytes, head_index), (body_bytes, body_index)] = pieces;
        let in_block = |bytes: Range<usize>| bytes.start + head_index.consumed()..bytes.end + head_index.consumed();
        let head = Records::new(head_bytes, head_index, &file.table, |fields, row| {
            rejects.add(head_index.bytes_of(head_bytes, fields), row, false)
        });
        let Some(head) = head else { return Ok(None) };
        let body = Records::new(body_bytes, body_index, &file.table, |fields, row| {
            rejects.add(in_block(body_index.bytes_of(body_bytes, fields)), head.count() + row, false)
        });
        let Some(body) = body else { return Ok(None) };
        rejects.note_rows(head.offsets().chain(body.offsets().map(|offset| offset + head_index.consumed())));
        let misfits = rejects.are_wanted().then(RefCell::default);
        let misfits = misfits.as_ref();
        let (rows, pieces, scratch) = (head.count() + body.count(), [head, body], Bump::new());

        let mut columns = Vec::with_capacity(file.columns.len());
        for (place, (origin, field)) in file.columns.iter().zip(&self.fields).enumerate() {
            columns.push(match origin {
                Origin::Constant(value) => value.repeat(&field.ty, rows)?,
                &Origin::Body(position) => {
                    let (rules, spelling) = (&self.rules, of_column(&file.spellings, place));
                    let cells = Column { pieces: &pieces, position, rows, scratch: &scratch, rules, spelling, misfits };
                    let reading = of_column(&self.readings, place);
                    let Some(array) = cells.convert(field, reading) else { return Ok(None) };
                    array
                }
            });
        }
        let [head, body] = &pieces;
        for row in misfits.map(RefCell::take).unwrap_or_default() {
            let bytes = match row.checked_sub(head.count()) {
                None => head.bytes_of(row, head_index),
                Some(row) => in_block(body.bytes_of(row, body_index)),
            };
            rejects.add(bytes, row, true);
        }
        Ok(Some(Batch { columns, rows }))
    }
}

/// The first position after a line break from which the text looks like records of this file.
fn guess_record_start(bytes: &[u8], table: &Table) -> usize {
    let after_breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1);
    let after_breaks = after_breaks.filter(|&start| !bytes[start - 1..].starts_with(b"\r\n"));
    let mut candidates = after_breaks.take(GUESSES).peekable();
    let fallback = candidates.peek().copied().unwrap_or(bytes.len());
    let fits = |&start: &usize| {
        let scan = |length: usize| Index::scan(&bytes[start..bytes.len().min(start + length)], table.dialect);
        let mut records = GUESS_BYTES.into_iter().map(|length| scan(length).rows(&bytes[start..], table));
        records.find(|records| records.as_ref().is_none_or(|records| !records.is_empty())) != Some(None)
    };
    candidates.find(fits).unwrap_or(fallback)
}
