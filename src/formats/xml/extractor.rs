//! A block cannot know where in the document it starts. So its worker guesses where its first row starts, and parses
//! from there. Only then does it wait for the unfinished text of the block before, which proves the guess or has the
//! block parsed again.

use bumpalo::Bump;
use serde::Deserialize;

use super::columns::{Converter, Reading};
use crate::formats::Origin;
use crate::formats::blocks::{Block, Decoded, TextFormat};
use crate::formats::markup::text::Document;
use crate::formats::markup::tree::{Rest, Tree, guess_row_start};
use crate::formats::parsing::Rules;
use crate::formats::rejects::{LineBreaks, Rejects};
use crate::values::{Batch, Field, Result};

/// Short rows with many absent fields would take far more memory than their text.
const MOST_CELLS: usize = 4 << 20;

#[derive(Deserialize)]
pub struct XmlExtractor {
    fields: Vec<Field>,
    /// The names from the root to a row, at least two.
    path: Vec<String>,
}

#[derive(Deserialize)]
pub struct XmlFile {
    columns: Vec<Origin<()>>,
    row: Reading,
    /// The names that rows may have besides.
    skipped: Vec<String>,
    /// How many texts a row has, nested ones included.
    width: usize,
    rules: Rules,
}

impl TextFormat for XmlExtractor {
    type Layout = XmlFile;

    fn decode(&self, file: &XmlFile, mut block: Block) -> Result<Decoded> {
        let (mut bytes, mut tree) = (block.read()?, Tree::default());
        let mut start = if block.is_first() { 0 } else { guess_row_start(&bytes, &self.path[self.path.len() - 1]) };
        let (mut end, mut rest) = tree.parse(&bytes, start, &self.path);

        // The head goes behind the body, so that all nodes count from one start.
        let Some(head) = block.receive() else { return Ok(Decoded::Nothing) };
        let (mut length, body_rows) = (bytes.len(), tree.rows.len());
        bytes.extend_from_slice(&head);
        bytes.extend_from_within(..start);
        if start < length && tree.parse(&bytes, length, &self.path).1 == Rest::BeforeRow {
            tree.rows.rotate_left(body_rows);
        } else {
            bytes = [&head, &bytes[..length]].concat();
            (tree, start, length) = (Tree::default(), 0, bytes.len());
            (end, rest) = tree.parse(&bytes, 0, &self.path);
        }

        let is_cut_off = block.is_last() && rest != Rest::DocumentEnd;
        let end = if block.is_last() && !is_cut_off { length } else { end };
        let pieces = [&bytes[length..], &bytes[start..end]];
        let in_block = |at: usize| if at < length { at - start + pieces[0].len() } else { at - length };
        // The last block ends in a line break of its own, so it has something unfinished if it is cut off.
        block.finish(&pieces, &bytes[end..length], LineBreaks::Any, |rejects| {
            let is_utf8 = pieces.iter().all(|piece| simdutf8::basic::from_utf8(piece).is_ok());
            self.convert(
                file,
                Document { bytes: &bytes, tree: &tree, scratch: &Bump::new() },
                is_utf8,
                in_block,
                rejects,
            )
        })
    }
}

impl XmlExtractor {
    fn convert(
        &self,
        file: &XmlFile,
        document: Document,
        is_utf8: bool,
        in_block: impl Fn(usize) -> usize,
        rejects: &mut Rejects,
    ) -> Result<Option<Batch>> {
        let rows = &document.tree.rows;
        // The items of lists have fields too.
        if rows.len().max(document.tree.nodes.len() / 16) * file.width > MOST_CELLS {
            return Ok(None);
        }
        let origins = file.columns.iter().zip(&self.fields);
        let body: Vec<_> =
            origins.filter(|(origin, _)| matches!(origin, Origin::Body(()))).map(|(_, field)| field).collect();
        let is_invalid =
            |&row: &u32| simdutf8::basic::from_utf8(&document.bytes[rows[row as usize].bytes.clone()]).is_err();
        let bad_rows = (0..if is_utf8 { 0 } else { rows.len() as u32 }).filter(is_invalid).collect();

        let mut converter = Converter { document, rules: &file.rules, bad_rows };
        let Some(columns) = converter.rows(&body, &file.row, &file.skipped) else { return Ok(None) };
        rejects.note_rows(rows.iter().map(|row| in_block(row.bytes.start)));
        for row in converter.bad_rows {
            let (start, length) = (in_block(rows[row as usize].bytes.start), rows[row as usize].bytes.len());
            if rejects.add(start..start + length, row as usize, true).is_none() {
                return Ok(None);
            }
        }
        Origin::complete(&file.columns, &self.fields, columns, rows.len()).map(Some)
    }
}
