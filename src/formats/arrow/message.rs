//! One message, and what it claims. The crate acts on those sizes, and a failed allocation cannot be caught.

use std::ops::Range;

use arrow_buffer::{Buffer, MutableBuffer};
use arrow_ipc as ipc;
use arrow_schema::{DataType, FieldRef, UnionMode};
use flatbuffers::VerifierOptions;

use crate::formats::columnar::layouts::{VALUE_BYTES, within_limit};
use crate::formats::file_version::PinnedFile;

/// Before the length of each message, since version 0.15.
pub const MARKER: [u8; 4] = [0xff; 4];
const MOST_METADATA_BYTES: usize = 256 << 20;
/// A map takes two tables, so this allows the 64 levels that Parquet does.
const DEEPEST: usize = 132;

/// What is wrong with a file, as in "it is not valid (...)".
pub type Flaw = String;

pub struct Message {
    metadata: Vec<u8>,
    pub body: Range<u64>,
}

/// The bytes of a body that some columns are in.
pub struct Needed {
    buffers: Vec<Range<u64>>,
    end: u64,
    /// About what they take, once they are unpacked.
    pub bytes: usize,
}

/// Tables may be shared, so a few bytes could stand for a great many.
pub fn limits(metadata: &[u8]) -> VerifierOptions {
    VerifierOptions {
        max_depth: DEEPEST,
        max_tables: metadata.len() / 4,
        max_apparent_size: metadata.len() * 16,
        ..VerifierOptions::default()
    }
}

pub fn read(file: &PinnedFile, start: u64, length: usize) -> Result<Vec<u8>, Flaw> {
    if start.saturating_add(length as u64) > file.size() {
        return Err("it breaks off".into());
    }
    if length > MOST_METADATA_BYTES {
        return Err(format!("it claims {length} bytes of metadata"));
    }
    file.read_unverified(start, length).map_err(|cause| cause.to_string())
}

impl Message {
    /// The message at `start`, or none if the stream ends there; and where that ends.
    pub fn at(file: &PinnedFile, start: u64) -> Result<(Option<Self>, u64), Flaw> {
        let word = |at| read(file, at, 4).map(|bytes| [bytes[0], bytes[1], bytes[2], bytes[3]]);
        let (length, start) = match word(start)? {
            MARKER => (word(start + 4)?, start + 8),
            length => (length, start + 4),
        };
        let metadata = match u32::from_le_bytes(length) {
            0 => return Ok((None, start)),
            length => read(file, start, length as usize)?,
        };
        let start = start + metadata.len() as u64;
        let message = Self { metadata, body: start..start };
        let end = start.saturating_add(message.header()?.bodyLength().cast_unsigned());
        if end > file.size() {
            return Err("it breaks off".into());
        }
        Ok((Some(Self { body: start..end, ..message }), end))
    }

    pub fn header(&self) -> Result<ipc::Message<'_>, Flaw> {
        ipc::root_as_message_with_opts(&limits(&self.metadata), &self.metadata)
            .map_err(|_| "the metadata of a message is malformed".into())
    }

    /// `columns` has each type in the batch, and whether it is wanted.
    pub fn needed<'a>(
        &self,
        file: &PinnedFile,
        batch: ipc::RecordBatch,
        columns: impl Iterator<Item = (&'a DataType, bool)>,
        limit: usize,
    ) -> Result<Needed, Flaw> {
        const MISMATCH: &str = "a batch does not match the schema";
        let (mut nodes, mut buffers) = (batch.nodes().into_iter().flatten(), batch.buffers().into_iter().flatten());
        let (mut view_buffers, version) =
            (batch.variadicBufferCounts().into_iter().flatten(), self.header()?.version());
        let rows = usize::try_from(batch.length()).map_err(|_| MISMATCH)?;
        let (mut needed, mut values) = (Needed { buffers: vec![], end: 0, bytes: 0 }, 0_usize);
        // Some values take no bytes in the file, such as nulls and runs.
        within_limit(rows.saturating_mul(VALUE_BYTES), limit)?;

        for (column, is_wanted) in columns {
            let mut parts = vec![(column, Some(rows))];
            while let Some((part, expected)) = parts.pop() {
                let length = nodes.next().and_then(|node| usize::try_from(node.length()).ok());
                let length = length.filter(|&length| expected.is_none_or(|rows| rows == length)).ok_or(MISMATCH)?;
                let count = buffer_count(part, version, &mut view_buffers).ok_or(MISMATCH)?;
                parts.extend(child_fields(part).into_iter().rev().map(|child| (child.data_type(), None)));
                if is_wanted {
                    within_limit(length.saturating_mul(VALUE_BYTES), limit)?;
                    values = values.saturating_add(length);
                }
                for _ in 0..count {
                    let buffer = buffers.next().ok_or(MISMATCH)?;
                    let (start, length) = (buffer.offset().cast_unsigned(), buffer.length().cast_unsigned());
                    if start.saturating_add(length) > self.body.end - self.body.start {
                        return Err("a buffer lies outside its batch".into());
                    }
                    if is_wanted {
                        let is_packed = batch.compression().is_some() && length >= 8;
                        let unpacked = if is_packed { unpacked_size(file, self.body.start + start)? } else { None };
                        needed.bytes = needed.bytes.saturating_add(unpacked.unwrap_or(length as usize));
                        needed.end = needed.end.max(start + length);
                        needed.buffers.push(start..start + length);
                    }
                }
            }
        }
        needed.bytes = needed.bytes.max(values);
        within_limit(needed.bytes, limit).map(|()| needed)
    }

    /// The body, of which only the needed bytes are read.
    pub fn load(&self, file: &PinnedFile, needed: &Needed) -> Result<Buffer, Flaw> {
        let mut body = MutableBuffer::from_len_zeroed(needed.end as usize);
        for buffer in &needed.buffers {
            let bytes = &mut body[buffer.start as usize..buffer.end as usize];
            file.fill_unverified(self.body.start + buffer.start, bytes).map_err(|cause| cause.to_string())?;
        }
        Ok(body.into())
    }
}

/// `None` for a buffer that packing did not shrink, and that is stored as it is.
fn unpacked_size(file: &PinnedFile, start: u64) -> Result<Option<usize>, Flaw> {
    let mut size = [0; 8];
    file.fill_unverified(start, &mut size).map_err(|cause| cause.to_string())?;
    Ok(i64::from_le_bytes(size).try_into().ok())
}

/// Without those of its children. `view_buffers` has a count for each column of views.
fn buffer_count(
    ty: &DataType,
    version: ipc::MetadataVersion,
    view_buffers: &mut impl Iterator<Item = i64>,
) -> Option<usize> {
    use DataType::*;
    Some(match ty {
        Null | RunEndEncoded(..) => 0,
        Struct(_) | FixedSizeList(..) => 1,
        Utf8 | LargeUtf8 | Binary | LargeBinary | ListView(_) | LargeListView(_) => 3,
        Utf8View | BinaryView => 2 + usize::try_from(view_buffers.next()?).ok()?,
        Union(_, mode) => 1 + usize::from(*mode == UnionMode::Dense) + usize::from(version < ipc::MetadataVersion::V5),
        _ => 2,
    })
}

/// Those that have their arrays in the same batch, so not the values of a dictionary.
pub fn child_fields(ty: &DataType) -> Vec<&FieldRef> {
    use DataType::*;
    match ty {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) | Map(item, _) => {
            vec![item]
        }
        Struct(fields) => fields.iter().collect(),
        Union(fields, _) => fields.iter().map(|(_, field)| field).collect(),
        RunEndEncoded(ends, values) => vec![ends, values],
        _ => vec![],
    }
}
