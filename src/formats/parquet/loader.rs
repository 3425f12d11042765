use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{Array, ArrayRef};
use arrow_schema::{DataType, Field as ArrowField, Schema, SchemaRef};
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, GzipLevel, Type as PhysicalType, ZstdLevel};
use parquet::errors::ParquetError;
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescriptor;
use serde::Deserialize;

use super::encode::{Refusal, encode, file_field};
use super::repeats::rarely_repeats;
use crate::formats::StagedFile;
use crate::values::{Batch, Error, Field, Result, map_in_parallel};

#[derive(Clone, Debug, Deserialize)]
pub struct WriteOptions {
    pub fields: Vec<Field>,
    pub codec: Codec,
    pub row_group_bytes: usize,
    pub page_bytes: usize,
    pub page_rows: usize,
    pub dictionary: bool,
    pub version: u8,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Codec {
    Uncompressed,
    Snappy,
    Gzip(u32),
    Brotli,
    Zstd(i32),
    Lz4,
}

/// Encodes row groups; any number of workers can share one.
pub struct ParquetLoader {
    schema: SchemaRef,
    layout: SchemaDescriptor,
    properties: WriterPropertiesPtr,
    columns: ArrowRowGroupWriterFactory,
    /// For columns that no dictionary would help.
    plain_columns: ArrowRowGroupWriterFactory,
}

/// A value that Parquet cannot hold.
pub struct BadValue {
    column: String,
    row: usize,
    refusal: Refusal,
}

pub struct RowGroup(Vec<ArrowColumnChunk>);

/// One file. It is open only while a row group or the footer is being written.
pub struct Writer(SerializedFileWriter<StagedFile>);

impl ParquetLoader {
    pub fn new(options: &WriteOptions) -> Result<Self> {
        Self::build(options).map_err(|cause| Error::internal(format!("cannot lay out a Parquet file: {cause}")))
    }

    fn build(options: &WriteOptions) -> Result<Self, ParquetError> {
        let fields: Vec<_> = options.fields.iter().map(|field| file_field(&field.name, field)).collect();
        let schema = Arc::new(Schema::new(fields));
        let layout = ArrowSchemaConverter::new().schema_root("schema").convert(&schema)?;
        let properties = WriterProperties::builder()
            .set_compression(match options.codec {
                Codec::Uncompressed => Compression::UNCOMPRESSED,
                Codec::Snappy => Compression::SNAPPY,
                Codec::Gzip(level) => Compression::GZIP(GzipLevel::try_new(level)?),
                Codec::Brotli => Compression::BROTLI(Default::default()),
                Codec::Zstd(level) => Compression::ZSTD(ZstdLevel::try_new(level)?),
                Codec::Lz4 => Compression::LZ4_RAW,
            })
            .set_writer_version(if options.version == 2 {
                WriterVersion::PARQUET_2_0
            } else {
                WriterVersion::PARQUET_1_0
            })
            .set_dictionary_enabled(options.dictionary)
            .set_dictionary_page_size_limit(options.page_bytes.max(DICTIONARY_BYTES))
            .set_data_page_size_limit(options.page_bytes)
            .set_data_page_row_count_limit(options.page_rows)
            .set_write_batch_size(options.page_rows.min(1000));
        let plain = Arc::new(properties.clone().set_dictionary_enabled(false).build());
        let properties = Arc::new(properties.build());
        let writers = |properties| {
            let template = SerializedFileWriter::new(io::sink(), layout.root_schema_ptr(), properties)?;
            ArrowRowGroupWriterFactory::try_new(&template, schema.clone())
        };
        Ok(Self { columns: writers(properties.clone())?, plain_columns: writers(plain)?, schema, layout, properties })
    }

    /// The first value, by row and then by column, that Parquet cannot hold.
    pub fn check(&self, batch: &Batch) -> Option<BadValue> {
        let refusal = |array: &ArrayRef, field: &ArrowField| match encode(array, field) {
            Ok(_) if array.null_count() > 0 && !field.is_nullable() => {
                Some("is null, but the column is not nullable. Make it nullable in the schema")
            }
            result => result.err(),
        };
        let bad_values = batch.columns.iter().zip(self.schema.fields()).filter_map(|(array, field)| {
            refusal(array, field)?;
            let found = (0..batch.rows).find_map(|row| Some((row, refusal(&array.slice(row, 1), field)?)));
            found.map(|(row, refusal)| BadValue { column: field.name().clone(), row, refusal })
        });
        bad_values.min_by_key(|bad| bad.row)
    }

    /// Encodes checked batches as one row group, its columns in parallel when on a pool.
    pub fn encode(&self, batches: &[Batch]) -> Result<RowGroup> {
        let mut by_root: Vec<Vec<[ArrowColumnWriter; 2]>> = self.schema.fields().iter().map(|_| vec![]).collect();
        let writers = |factory: &ArrowRowGroupWriterFactory| factory.create_column_writers(0).map_err(Error::internal);
        for (leaf, choice) in writers(&self.columns)?.into_iter().zip(writers(&self.plain_columns)?).enumerate() {
            by_root[self.layout.get_column_root_idx(leaf)].push(choice.into());
        }
        let encode_column = |(root, choices): (usize, Vec<[ArrowColumnWriter; 2]>)| {
            let is_plain = rarely_repeats(batches.iter().map(|batch| &batch.columns[root]), DICTIONARY_BYTES);
            let mut writers: Vec<_> =
                choices.into_iter().map(|[usual, plain]| if is_plain { plain } else { usual }).collect();
            // Text has been checked, and the writer takes it as bytes just as well.
            let field = match self.schema.field(root) {
                text if *text.data_type() == DataType::Utf8View && !batches[0].columns[root].data_type().is_null() => {
                    &text.clone().with_data_type(DataType::BinaryView)
                }
                other => other,
            };
            for batch in batches {
                let array =
                    encode(&batch.columns[root], field).map_err(|refusal| ParquetError::General(refusal.into()))?;
                for (writer, leaf) in writers.iter_mut().zip(compute_leaves(field, &array)?) {
                    writer.write(&leaf)?;
                }
            }
            writers.into_iter().map(ArrowColumnWriter::close).collect::<Result<Vec<_>, _>>()
        };
        let chunks = map_in_parallel(by_root.into_iter().enumerate().collect(), |column| {
            encode_column(column).map_err(Error::internal)
        })?;
        Ok(RowGroup(chunks.into_iter().flatten().collect()))
    }

    pub fn create(&self, path: PathBuf) -> Result<Writer> {
        SerializedFileWriter::new(StagedFile::new(path.clone()), self.layout.root_schema_ptr(), self.properties.clone())
            .map(Writer)
            .map_err(|cause| write_failure(&path, cause))
    }
}

/// A column with more distinct bytes than this gains little from a dictionary, and pays for every lookup.
const DICTIONARY_BYTES: usize = 256 << 10;

impl BadValue {
    pub fn into_error(self, rows_before: usize, destination: &str) -> Error {
        let Self { column, row, refusal } = self;
        let row = rows_before + row;
        Error::Write {
            destination: destination.into(),
            message: format!("Column \"{column}\" in row {row} {refusal}."),
        }
    }
}

impl Writer {
    pub fn append(&mut self, group: RowGroup) -> Result<()> {
        let written = self.0.next_row_group().and_then(|mut writer| {
            group.0.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut writer))?;
            writer.close()
        });
        written.map_err(|cause| write_failure(self.0.inner().path(), cause))?;
        self.0.inner_mut().release();
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        let path = self.0.inner().path().to_owned();
        self.0.finish().map_err(|cause| write_failure(&path, cause))?;
        let columns = self.0.schema_descr().columns();
        if columns.iter().any(|column| column.physical_type() == PhysicalType::DOUBLE) {
            declare_classic_order(&path, columns.len()).map_err(|cause| Error::io("write", &path, &cause))?;
        }
        Ok(())
    }
}

/// The crate declares a new sort order for floats, and has no option against it. Readers from before that order
/// refuse the file, or ignore its bounds. The bounds also hold under the classic order, so this declares that.
fn declare_classic_order(path: &Path, columns: usize) -> io::Result<()> {
    // The footer ends with one such entry for each column, a stop byte, its length and the magic.
    const CLASSIC: [u8; 3] = [0x1c, 0, 0];
    const NEW: [u8; 3] = [0x2c, 0, 0];
    const TAIL: usize = 1 + 4 + 4;

    let file = OpenOptions::new().read(true).write(true).open(path)?;
    let (mut entries, start) = (vec![0; 3 * columns], file.metadata()?.len() - (3 * columns + TAIL) as u64);
    file.read_exact_at(&mut entries, start)?;
    if !entries.chunks(3).all(|entry| entry == CLASSIC || entry == NEW) {
        return Err(io::Error::other("the footer does not end with the sort orders"));
    }
    file.write_all_at(&CLASSIC.repeat(columns), start)
}

fn write_failure(path: &Path, cause: ParquetError) -> Error {
    let cause = match cause {
        ParquetError::External(cause) => io::Error::other(cause),
        other => io::Error::other(other),
    };
    Error::io("write", path, &cause)
}
