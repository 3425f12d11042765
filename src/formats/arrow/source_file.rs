//! The schema and the messages of a file. The file format lists them in a footer, and a stream has one after the other.

use std::sync::Arc;

use arrow_ipc as ipc;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_schema::SchemaRef;

use super::message::{Flaw, Message, limits, read};
use crate::formats::file_version::PinnedFile;

/// At both ends of the file format.
pub const MAGIC: &[u8] = b"ARROW1";

pub struct SourceFile {
    pub file: Arc<PinnedFile>,
    pub schema: SchemaRef,
    rest: Rest,
}

/// Where the messages start that are still to come.
enum Rest {
    Listed(std::vec::IntoIter<u64>),
    From(u64),
}

impl SourceFile {
    pub fn new(file: Arc<PinnedFile>) -> Result<Self, Flaw> {
        let (schema, rest) = match &read(&file, 0, file.size().min(MAGIC.len() as u64) as usize)?[..] {
            MAGIC => footer(&file)?,
            [] => return Err("it is empty".into()),
            [b'F', b'E', b'A', b'1', ..] => {
                return Err("it is in version 1 of Feather, which came before Arrow's format".into());
            }
            [b'P', b'A', b'R', b'1', ..] => return Err("it is a Parquet file, which from_parquet() reads".into()),
            _ => {
                const FOREIGN: &str = "it does not start with a schema";
                let Ok((Some(first), end)) = Message::at(&file, 0) else { return Err(FOREIGN.into()) };
                (schema_of(first.header()?.header_as_schema().ok_or(FOREIGN)?)?, Rest::From(end))
            }
        };
        Ok(Self { file, schema, rest })
    }

    /// A dictionary comes before the batches that use it.
    pub fn next_message(&mut self) -> Result<Option<Message>, Flaw> {
        match &mut self.rest {
            Rest::Listed(starts) => {
                let listed = |start| {
                    Message::at(&self.file, start)?.0.ok_or("its footer lists a batch that is not there".into())
                };
                starts.next().map(listed).transpose()
            }
            // The format allows that, but it cannot be told from a writer that has died.
            Rest::From(start) if *start == self.file.size() => {
                Err("the stream has no end mark, which closing its writer adds".into())
            }
            Rest::From(start) => match Message::at(&self.file, *start)? {
                (None, end) if end < self.file.size() => Err("more bytes follow the end of the stream".into()),
                (None, _) => Ok(None),
                (message, end) => {
                    *start = end;
                    Ok(message)
                }
            },
        }
    }
}

fn footer(file: &PinnedFile) -> Result<(SchemaRef, Rest), Flaw> {
    const MALFORMED: &str = "its footer is malformed";
    let end = file.size().saturating_sub(4 + MAGIC.len() as u64);
    let tail = read(file, end, 4 + MAGIC.len())?;
    let Some((&length, MAGIC)) = tail.split_first_chunk() else { return Err("it breaks off before its footer".into()) };
    let length = u32::from_le_bytes(length);
    let bytes = read(file, end.checked_sub(length.into()).ok_or(MALFORMED)?, length as usize)?;
    let footer = ipc::root_as_footer_with_opts(&limits(&bytes), &bytes).map_err(|_| MALFORMED)?;
    let blocks = footer.dictionaries().into_iter().flatten().chain(footer.recordBatches().ok_or(MALFORMED)?);
    let starts: Vec<_> = blocks.map(|block| block.offset().cast_unsigned()).collect();
    Ok((schema_of(footer.schema().ok_or(MALFORMED)?)?, Rest::Listed(starts.into_iter())))
}

fn schema_of(schema: ipc::Schema) -> Result<SchemaRef, Flaw> {
    if schema.endianness() != ipc::Endianness::Little {
        return Err("its numbers are big-endian".into());
    }
    try_fb_to_schema(schema).map(Arc::new).map_err(|cause| cause.to_string())
}
