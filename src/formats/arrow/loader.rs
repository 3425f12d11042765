//! Workers encode and pack whole messages. The crate's writers would do that on the thread that holds the file.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_ipc as ipc;
use arrow_ipc::convert::IpcSchemaEncoder;
use arrow_ipc::writer::{
    DictionaryTracker, EncodedData, IpcDataGenerator, IpcWriteContext, IpcWriteOptions, write_message,
};
use arrow_schema::{Fields, Schema, SchemaRef};
use flatbuffers::FlatBufferBuilder;
use serde::Deserialize;

use super::message::MARKER;
use super::source_file::MAGIC;
use crate::formats::StagedFile;
use crate::formats::columnar::layouts::without_views;
use crate::formats::columnar::{encode, file_field, first_bad_value, published};
use crate::formats::writer::{BadValue, BinaryEncoder, Encoded, FileWriter, Text, TextEncoder, Writer};
use crate::values::{Batch, Error, Field, Result};

/// A reader holds a whole batch, and gives it to one thread.
const BATCH_BYTES: usize = 8 << 20;
/// A message of no length.
const END_MARK: [u8; 8] = [MARKER[0], MARKER[1], MARKER[2], MARKER[3], 0, 0, 0, 0];
const ALIGNMENT: usize = 8;

#[derive(Debug, Deserialize)]
pub struct WriteOptions {
    fields: Vec<Field>,
    codec: Option<Codec>,
    framing: Framing,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Codec {
    Lz4,
    Zstd,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Framing {
    File,
    Stream,
    /// A stream that goes to PHP a message at a time, as text does.
    Pipe,
}

struct ArrowLoader {
    /// As the shared encoder gives the columns, and as they are written.
    encoded: Fields,
    schema: SchemaRef,
    options: IpcWriteOptions,
    framing: Framing,
    schema_message: Vec<u8>,
}

struct Framed {
    bytes: Vec<u8>,
    /// Those before the body.
    metadata_bytes: usize,
}

struct Output {
    file: StagedFile,
    written: usize,
    /// What the footer holds. A stream has none.
    footer: Option<(SchemaRef, Vec<ipc::Block>)>,
}

pub fn writer(WriteOptions { fields, codec, framing }: &WriteOptions) -> Result<Writer> {
    let encoded: Fields = fields.iter().map(|field| file_field(&field.name, field)).collect();
    let schema = Arc::new(Schema::new(encoded.iter().map(published).collect::<Fields>()));
    let options = IpcWriteOptions::try_new(ALIGNMENT, false, ipc::MetadataVersion::V5)?.try_with_compression(
        codec.map(|codec| match codec {
            Codec::Lz4 => ipc::CompressionType::LZ4_FRAME,
            Codec::Zstd => ipc::CompressionType::ZSTD,
        }),
    )?;
    let message = IpcDataGenerator::default().schema_to_bytes_with_dictionary_tracker(
        &schema,
        &mut DictionaryTracker::new(false),
        &options,
    );
    let schema_message = frame(message, &options)?.bytes;
    let loader = Arc::new(ArrowLoader { encoded, schema, options, framing: *framing, schema_message });
    Ok(if *framing == Framing::Pipe { Writer::Text(loader) } else { Writer::Binary(loader) })
}

fn frame(message: EncodedData, options: &IpcWriteOptions) -> Result<Framed> {
    let mut bytes = Vec::with_capacity(message.ipc_message.len() + message.arrow_data.len() + 3 * ALIGNMENT);
    let (metadata_bytes, _) = write_message(&mut bytes, message, options)?;
    Ok(Framed { bytes, metadata_bytes })
}

impl ArrowLoader {
    fn message(&self, batch: &Batch) -> Result<Framed> {
        let fields = self.encoded.iter().zip(self.schema.fields());
        let columns = batch.columns.iter().zip(fields).map(|(array, (encoded, written))| {
            Ok(without_views(&encode(array, encoded).map_err(Error::internal)?, written)?)
        });
        let batch = RecordBatch::try_new(self.schema.clone(), columns.collect::<Result<_>>()?)?;
        let (mut dictionaries, mut context) = (DictionaryTracker::new(false), IpcWriteContext::default());
        frame(
            IpcDataGenerator::default().encode(&batch, &mut dictionaries, &self.options, &mut context)?.1,
            &self.options,
        )
    }
}

impl BinaryEncoder for ArrowLoader {
    fn group_bytes(&self) -> usize {
        BATCH_BYTES
    }

    fn check(&self, batch: &Batch) -> Option<BadValue> {
        first_bad_value(batch, &self.encoded)
    }

    fn encode(&self, batches: &[Batch]) -> Result<Encoded> {
        Ok(Box::new(self.message(&Batch::concat(batches)?)?))
    }

    fn create(&self, file: StagedFile) -> Result<Box<dyn FileWriter>> {
        let is_file = self.framing == Framing::File;
        let mut output = Output { file, written: 0, footer: is_file.then(|| (self.schema.clone(), vec![])) };
        output.write(&[if is_file { b"ARROW1\0\0" } else { b"" }, &self.schema_message])?;
        Ok(Box::new(output))
    }
}

impl TextEncoder for ArrowLoader {
    fn header(&self) -> &[u8] {
        &self.schema_message
    }

    fn footer(&self) -> &[u8] {
        &END_MARK
    }

    /// The first row gets all the bytes, as a pipe is never cut into files.
    fn encode(&self, batch: &Batch) -> Option<Text> {
        let bytes = if batch.rows == 0 { vec![] } else { self.message(batch).ok()?.bytes };
        Some(Text { offsets: [0].into_iter().chain(std::iter::repeat_n(bytes.len(), batch.rows)).collect(), bytes })
    }

    fn bad_value(&self, declined: &Batch) -> Option<BadValue> {
        self.check(declined)
    }
}

impl Output {
    fn write(&mut self, parts: &[&[u8]]) -> Result<()> {
        self.written += parts.iter().map(|part| part.len()).sum::<usize>();
        let written: io::Result<()> = parts.iter().try_for_each(|part| self.file.write_all(part));
        written.and(self.file.release()).map_err(|cause| Error::io("write", self.file.path(), &cause))
    }
}

impl FileWriter for Output {
    fn append(&mut self, group: Encoded) -> Result<()> {
        let Framed { bytes, metadata_bytes } =
            *group.downcast().map_err(|_| Error::internal("a group is of another format"))?;
        if let Some((_, blocks)) = &mut self.footer {
            blocks.push(ipc::Block::new(
                self.written as i64,
                metadata_bytes as i32,
                (bytes.len() - metadata_bytes) as i64,
            ));
        }
        self.write(&[&bytes])
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        let Some((schema, blocks)) = self.footer.take() else { return self.write(&[&END_MARK]) };
        let mut builder = FlatBufferBuilder::new();
        let footer = ipc::FooterArgs {
            version: ipc::MetadataVersion::V5,
            schema: Some(IpcSchemaEncoder::new().schema_to_fb_offset(&mut builder, &schema)),
            dictionaries: Some(builder.create_vector::<ipc::Block>(&[])),
            recordBatches: Some(builder.create_vector(&blocks)),
            custom_metadata: None,
        };
        let footer = ipc::Footer::create(&mut builder, &footer);
        builder.finish(footer, None);
        let footer = builder.finished_data();
        self.write(&[&END_MARK, footer, &(footer.len() as u32).to_le_bytes(), MAGIC])
    }
}
