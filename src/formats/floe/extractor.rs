//! Cuts the sections of a file into runs of frames.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::decode::Decoder;
use super::layout::{BATCH, FRAME_HEAD_BYTES, number_at};
use crate::formats::Origin;
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::formats::reader::{BinaryReader, OpenFile, Slice, Wanted};
use crate::hashing::KeyTest;
use crate::values::{Batch, ByteString, Field, Result, from_value};

/// A slice ends with the frame that brings it to this size.
const SLICE_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
pub struct FloeExtractor {
    fields: Vec<Field>,
    offset: usize,
    limit: Option<usize>,
    max_frame_bytes: usize,
}

#[derive(Deserialize)]
struct FloeFile {
    path: ByteString,
    /// `None` if PHP must read it.
    version: Option<FileVersion>,
    sections: Vec<Section>,
    has_checksums: bool,
    /// The nodes and the buffers of a batch.
    size: (usize, usize),
    columns: Vec<Origin<Stored>>,
}

#[derive(Deserialize)]
struct Section {
    bytes: Range<u64>,
    rows: usize,
}

#[derive(Clone, Debug, Deserialize)]
struct Stored {
    /// The nodes and the buffers before it.
    start: (usize, usize),
    nullable: bool,
}

struct Frames {
    options: Arc<FloeExtractor>,
    layout: FloeFile,
    file: Option<PinnedFile>,
}

struct Scan {
    frames: Arc<Frames>,
    /// What is left of them.
    sections: VecDeque<Section>,
    row: usize,
}

impl BinaryReader for FloeExtractor {
    fn wanted(&self) -> Wanted {
        Wanted { skip: self.offset, take: self.limit.unwrap_or(usize::MAX) }
    }

    fn open(self: Arc<Self>, file: Value, _: Vec<KeyTest>) -> Result<Box<dyn OpenFile>> {
        let mut layout: FloeFile = from_value(file)?;
        let file = layout.version.take().and_then(|version| PinnedFile::open(layout.path.as_path(), version).ok());
        let sections = std::mem::take(&mut layout.sections).into();
        Ok(Box::new(Scan { frames: Arc::new(Frames { options: self, layout, file }), sections, row: 0 }))
    }
}

impl OpenFile for Scan {
    fn next_slices(&mut self, wanted: &mut Wanted, morsel_rows: usize, most_bytes: usize) -> Result<Vec<Slice>> {
        while let Some(skipped) = self.sections.pop_front_if(|section| wanted.skip >= section.rows.max(1)) {
            (self.row, wanted.skip) = (self.row + skipped.rows, wanted.skip - skipped.rows);
        }
        let Some(section) = self.sections.front_mut().filter(|_| wanted.take > 0) else { return Ok(vec![]) };
        let found = self.frames.next(section, wanted.skip, morsel_rows.min(wanted.take), most_bytes);
        let (from, skip) = (self.row, std::mem::take(&mut wanted.skip));
        let rows = |count: usize| (from + skip) as u64..(from + skip).saturating_add(count) as u64;
        let Some((bytes, count)) = found else {
            let left = std::mem::take(&mut self.sections).iter().map(|section| section.rows).sum::<usize>() - skip;
            let declined = rows(wanted.take.min(i64::MAX as usize - from - skip));
            wanted.take -= left.min(wanted.take);
            return Ok(vec![Slice::Declined(Some(declined))]);
        };
        (section.bytes.start, section.rows, self.row) = (bytes.end, section.rows - count, from + count);
        self.sections.pop_front_if(|section| section.rows == 0);
        let (frames, taken) = (self.frames.clone(), wanted.take.min(count - skip));
        wanted.take -= taken;
        let length = (bytes.end - bytes.start) as usize;
        Ok(vec![Slice::Declinable {
            bytes: length,
            rows: rows(taken),
            read: Box::new(move || Some(frames.read(bytes.start, length)?.slice(skip, taken))),
        }])
    }
}

impl Frames {
    /// The bytes and the rows of a section's first frames, if their heads go with it. Those that are skipped are
    /// among them, since a wrong count there would shift all rows.
    fn next(&self, section: &Section, skip: usize, take: usize, most_bytes: usize) -> Option<(Range<u64>, usize)> {
        let (file, start) = (self.file.as_ref()?, section.bytes.start);
        let (mut end, mut rows) = (start, 0);
        while end < section.bytes.end && (rows <= skip || rows - skip < take && end - start < SLICE_BYTES) {
            (end - start <= most_bytes as u64).then_some(())?;
            let head = file.read_unverified(end, FRAME_HEAD_BYTES + 4).ok()?;
            let (length, count) = (number_at(&head, 1)?, number_at(&head, FRAME_HEAD_BYTES)?);
            (head[0] == BATCH && count > 0 && length <= self.options.max_frame_bytes).then_some(())?;
            (end, rows) = (end + (FRAME_HEAD_BYTES + length) as u64, rows + count);
        }
        let fits = end < section.bytes.end && rows < section.rows || (end, rows) == (section.bytes.end, section.rows);
        fits.then_some((start..end, rows))
    }

    fn read(&self, start: u64, length: usize) -> Option<Batch> {
        let bytes = self.file.as_ref()?.read_at(start, length).ok()?;
        let (mut rest, mut batches) = (&bytes[..], vec![]);
        while !rest.is_empty() {
            let frame = rest.split_off(..FRAME_HEAD_BYTES + number_at(rest, 1)?)?;
            batches.push(self.decode(&frame[FRAME_HEAD_BYTES..])?);
        }
        if batches.len() > 1 { Batch::concat(&batches).ok() } else { batches.pop() }
    }

    fn decode(&self, mut body: &[u8]) -> Option<Batch> {
        let Self { options, layout, .. } = self;
        if layout.has_checksums {
            let (batch, checksum) = body.split_last_chunk()?;
            body = (crc32fast::hash(batch) == u32::from_le_bytes(*checksum)).then_some(batch)?;
        }
        let mut decoder = Decoder::new(body, layout.size, options.max_frame_bytes)?;
        let columns = layout.columns.iter().zip(&options.fields).map(|(origin, field)| match origin {
            Origin::Body(stored) => decoder.column(&field.ty, stored.nullable && field.nullable, stored.start),
            Origin::Constant(value) => value.repeat(&field.ty, decoder.rows).ok(),
        });
        Some(Batch { columns: columns.collect::<Option<_>>()?, rows: decoder.rows })
    }
}
