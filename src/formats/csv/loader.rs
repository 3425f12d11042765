use serde::Deserialize;

use super::Dialect;
use crate::formats::cells::Cells;
use crate::formats::{Text, TextEncoder};
use crate::functions::date_format::DateFormat;
use crate::values::{Batch, ByteString, Type};

#[derive(Clone, Debug, Deserialize)]
pub struct WriteOptions {
    pub dialect: Dialect,
    pub line_ending: ByteString,
    /// What every file starts with.
    pub header: ByteString,
    pub columns: Vec<TextColumn>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct TextColumn {
    #[serde(rename = "type")]
    ty: Type,
    /// For dates and datetimes.
    format: DateFormat,
}

pub struct CsvLoader {
    options: WriteOptions,
    /// The bytes that make a cell need quotes.
    special: [u8; 6],
}

impl CsvLoader {
    pub fn new(options: WriteOptions) -> Self {
        Self { special: [options.dialect.separator, options.dialect.enclosure, b'\n', b'\r', b'\t', b' '], options }
    }

    /// Sixteen bytes at a time, the last of which overlap those before them.
    #[inline]
    fn any_needs_quotes(&self, text: &[u8]) -> bool {
        match text.last_chunk() {
            Some(last) => text.as_chunks().0.iter().chain([last]).any(|chunk| self.has_special(chunk)),
            None => text.iter().any(|byte| self.special.contains(byte)),
        }
    }

    #[inline(always)]
    fn has_special(&self, bytes: &[u8; 16]) -> bool {
        let mut found = [0; 16];
        for special in self.special {
            (0..16).for_each(|place| found[place] |= u8::from(bytes[place] == special));
        }
        u128::from_ne_bytes(found) != 0
    }

    /// False for a short string whose view shows that it needs none.
    #[inline(always)]
    fn may_need_quotes(&self, cells: &Cells, row: usize) -> bool {
        let Cells::Strings(strings) = cells else { return true };
        let view = strings.views()[row];
        view as u32 > 12 || self.has_special(&(view >> 32).to_le_bytes())
    }
}

impl TextEncoder for CsvLoader {
    fn header(&self) -> &[u8] {
        &self.options.header.0
    }

    fn encode(&self, batch: &Batch) -> Option<Text> {
        let Dialect { separator, enclosure } = self.options.dialect;
        let mut columns = Vec::with_capacity(batch.columns.len());
        for (array, column) in batch.columns.iter().zip(&self.options.columns) {
            let cells = Cells::of(array, &column.ty, &column.format)?;
            let may_need_quotes = cells.alphabet().is_none_or(|alphabet| self.any_needs_quotes(&alphabet));
            columns.push((cells, array.logical_nulls(), may_need_quotes));
        }

        let mut out = Vec::with_capacity(batch.bytes() + batch.rows * 2);
        let mut offsets = Vec::with_capacity(batch.rows + 1);
        for row in 0..batch.rows {
            let row_start = out.len();
            offsets.push(row_start);
            for (cells, nulls, may_need_quotes) in &mut columns {
                if nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row)) {
                    let start = out.len();
                    cells.write(row, &mut out);
                    if *may_need_quotes && self.may_need_quotes(cells, row) && self.any_needs_quotes(&out[start..]) {
                        quote(&mut out, start, enclosure);
                    }
                }
                out.push(separator);
            }
            // Readers skip a row of only separators.
            if out.len() - row_start == columns.len() {
                out.splice(row_start..row_start, [enclosure; 2]);
            }
            out.pop();
            out.extend(self.options.line_ending.0.iter().copied());
        }
        offsets.push(out.len());
        Some(Text { bytes: out, offsets })
    }
}

/// Encloses the text from `start` on, in place.
fn quote(out: &mut Vec<u8>, start: usize, enclosure: u8) {
    let end = out.len();
    let inner = out[start..].iter().filter(|&&byte| byte == enclosure).count();
    out.resize(end + inner + 2, enclosure);
    if inner == 0 {
        out.copy_within(start..end, start + 1);
    } else {
        let mut to = end + inner;
        for from in (start..end).rev() {
            let byte = out[from];
            let copies = 1 + usize::from(byte == enclosure);
            out[to + 1 - copies..=to].fill(byte);
            to -= copies;
        }
    }
    out[start] = enclosure;
}
