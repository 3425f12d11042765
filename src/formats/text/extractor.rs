use serde::Deserialize;

use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::formats::rejects::{LineBreaks, Rejects};
use crate::values::{Batch, BytesBuilder, Field, Result};

#[derive(Deserialize)]
pub struct TextExtractor {
    fields: Vec<Field>,
}

#[derive(Deserialize)]
pub struct TextFile {
    columns: Vec<Origin<()>>,
}

impl TextFormat for TextExtractor {
    type Layout = TextFile;

    fn decode(&self, file: &TextFile, block: Block) -> Result<Decoded> {
        block.lines(LineBreaks::Any, |pieces, rejects| self.convert(file, pieces, rejects).map(Some))
    }
}

impl TextExtractor {
    fn convert(&self, file: &TextFile, pieces: &[&[u8]], rejects: &mut Rejects) -> Result<Batch> {
        let line_feeds = pieces.iter().map(|piece| memchr::memchr_iter(b'\n', piece).count());
        let mut lines = BytesBuilder::with_capacity(line_feeds.sum());
        let mut before = 0;
        for piece in pieces {
            let mut start = 0;
            for end in memchr::memchr2_iter(b'\n', b'\r', piece).filter(|&at| !piece[at..].starts_with(b"\r\n")) {
                let last = piece[start..end].iter().rposition(|&byte| !is_trimmed(byte));
                lines.push_prefix(&piece[start..], last.map_or(0, |last| last + 1));
                rejects.note_rows([before + start]);
                start = end + 1;
            }
            before += piece.len();
        }
        let (rows, is_wanted) = (lines.rows(), matches!(file.columns.first(), Some(Origin::Body(()))));
        Origin::complete(&file.columns, &self.fields, Vec::from_iter(is_wanted.then(|| lines.finish())), rows)
    }
}

/// As by PHP's `rtrim()`.
fn is_trimmed(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\0' | b'\x0b')
}
