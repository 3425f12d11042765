//! Workers weigh the rows. Where a frame ends depends on all the rows before it, so the file's writer encodes them.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::Array;
use serde::Deserialize;

use super::encode::Encoder;
use super::layout::{BATCH, FOOTER, FRAME_HEAD_BYTES, HEADER, MAGIC};
use super::weights;
use crate::formats::StagedFile;
use crate::formats::writer::{BadValue, BinaryEncoder, Encoded, FileWriter};
use crate::values::{Batch, Error, Result, Type};

const FRAME_ROWS: usize = 4096;
const FRAME_WEIGHT: usize = 4 << 20;
const SECTION_ROWS: usize = 65_536;
const GROUP_BYTES: usize = 2 << 20;

#[derive(Deserialize)]
pub struct FloeLoader {
    types: Vec<Type>,
    /// In JSON, as all that follows.
    names: Vec<String>,
    /// The footer's members before its sections, and those after its statistics.
    footer: (String, String),
}

type Weighed = Vec<(Batch, Vec<usize>)>;

struct Draft {
    options: Arc<FloeLoader>,
    file: StagedFile,
    encoder: Encoder,
    /// The rows of the next frame.
    pending: Vec<Batch>,
    rows: usize,
    weight: usize,
    size: usize,
    /// Offsets and rows.
    sections: Vec<(usize, usize)>,
    has_values: Vec<bool>,
}

impl BinaryEncoder for Arc<FloeLoader> {
    fn group_bytes(&self) -> usize {
        GROUP_BYTES
    }

    fn check(&self, _: &Batch) -> Option<BadValue> {
        None
    }

    fn encode(&self, batches: &[Batch]) -> Result<Encoded> {
        let weighed: Weighed =
            batches.iter().map(|batch| (batch.clone(), weights::of_rows(batch, &self.types))).collect();
        Ok(Box::new(weighed))
    }

    fn create(&self, mut file: StagedFile) -> Result<Box<dyn FileWriter>> {
        file.write_all(HEADER).map_err(|cause| Error::io("write", file.path(), &cause))?;
        Ok(Box::new(Draft {
            options: self.clone(),
            file,
            encoder: Encoder::default(),
            pending: vec![],
            rows: 0,
            weight: 0,
            size: HEADER.len(),
            sections: vec![],
            has_values: vec![false; self.types.len()],
        }))
    }
}

impl FileWriter for Draft {
    fn append(&mut self, group: Encoded) -> Result<()> {
        for (batch, weights) in *group.downcast::<Weighed>().map_err(|_| Error::internal("a foreign group"))? {
            let mut start = 0;
            for (row, weight) in weights.into_iter().enumerate() {
                (self.rows, self.weight) = (self.rows + 1, self.weight + weight);
                if self.rows == FRAME_ROWS || self.weight >= FRAME_WEIGHT {
                    self.pending.push(batch.slice(start, row + 1 - start));
                    self.end_frame()?;
                    start = row + 1;
                }
            }
            self.pending.extend((start < batch.rows).then(|| batch.slice(start, batch.rows - start)));
        }
        self.file.release().map_err(|cause| self.failure(&cause))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        if self.rows > 0 {
            self.end_frame()?;
        }
        let footer = self.footer();
        let checksum = checksum(&[HEADER, footer.as_bytes()]);
        let length = ((footer.len() + checksum.len()) as u32).to_le_bytes();
        let written = write_frame(&mut self.file, FOOTER, &[footer.as_bytes(), &checksum, &length, MAGIC]);
        written.and_then(|_| self.file.release()).map_err(|cause| self.failure(&cause))
    }
}

impl Draft {
    fn end_frame(&mut self) -> Result<()> {
        let batch = Batch::concat(&std::mem::take(&mut self.pending))?;
        (self.rows, self.weight) = (0, 0);
        for (has_values, column) in self.has_values.iter_mut().zip(&batch.columns) {
            *has_values |= column.logical_null_count() < batch.rows;
        }
        match self.sections.last_mut() {
            Some((_, rows)) if *rows < SECTION_ROWS => *rows += batch.rows,
            _ => self.sections.push((self.size, batch.rows)),
        }
        let (directory, buffers) = self.encoder.encode(&batch, &self.options.types)?;
        let written = write_frame(&mut self.file, BATCH, &[&directory, buffers, &checksum(&[&directory, buffers])]);
        self.size += written.map_err(|cause| self.failure(&cause))?;
        Ok(())
    }

    fn footer(&self) -> String {
        let FloeLoader { names, footer: (before, after), .. } = &*self.options;
        let sections = self.sections.iter().map(|(offset, rows)| format!(r#"{{"offset":{offset},"rowCount":{rows}}}"#));
        let empty = names.iter().zip(&self.has_values).filter(|(_, has_values)| !**has_values);
        format!(
            r#"{{{before},"sections":[{}],"statistics":{{"rows":{},"byteSize":{},"nullColumns":[{}]}},{after}}}"#,
            sections.collect::<Vec<_>>().join(","),
            self.sections.iter().map(|(_, rows)| rows).sum::<usize>(),
            self.size - HEADER.len(),
            empty.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(","),
        )
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::io("write", self.file.path(), cause)
    }
}

fn checksum(parts: &[&[u8]]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    parts.iter().for_each(|part| sum.update(part));
    sum.finalize().to_le_bytes()
}

/// Gives the bytes that it wrote.
fn write_frame(file: &mut StagedFile, kind: u8, parts: &[&[u8]]) -> io::Result<usize> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let too_long = |_| io::Error::other("a batch of more than 2 GiB cannot be stored. Use shorter values");
    file.write_all(&[kind])?;
    file.write_all(&i32::try_from(length).map_err(too_long)?.to_le_bytes())?;
    parts.iter().try_for_each(|part| file.write_all(part))?;
    Ok(FRAME_HEAD_BYTES + length)
}
