use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use arrow_array::ArrayRef;
use arrow_schema::{Field as ArrowField, Schema, SchemaRef};
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ArrowSchemaConverter, encode_arrow_schema};
use parquet::basic::Type as PhysicalType;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{WriterProperties, WriterPropertiesPtr, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::SchemaDescriptor;

use super::chunk::Chunk;
use super::flat_writer;
use super::write_options::WriteOptions;
use crate::formats::StagedFile;
use crate::formats::columnar::{encode, file_field, first_bad_value, needs_arrow_schema, published};
use crate::formats::writer::{BadValue, BinaryEncoder, Encoded, FileWriter};
use crate::values::{Batch, Error, Result, map_in_parallel};

/// Encodes row groups; any number of workers can share one.
pub struct ParquetLoader {
    schema: SchemaRef,
    layout: SchemaDescriptor,
    properties: WriterPropertiesPtr,
    options: WriteOptions,
    /// For the columns that are not flat.
    general: ArrowRowGroupWriterFactory,
    /// For each column, the first leaf below it; then the count of leaves.
    first_leaves: Vec<usize>,
}

/// One file. It is open only while a row group or the footer is being written.
struct Writer(SerializedFileWriter<StagedFile>);

impl ParquetLoader {
    pub fn new(options: &WriteOptions) -> Result<Self> {
        Self::build(options).map_err(|cause| Error::internal(format!("cannot lay out a Parquet file: {cause}")))
    }

    fn build(options: &WriteOptions) -> Result<Self, ParquetError> {
        let fields: Vec<_> = options.fields.iter().map(|field| file_field(&field.name, field)).collect();
        let schema = Arc::new(Schema::new(fields));
        let layout = ArrowSchemaConverter::new().schema_root("schema").convert(&schema)?;
        let arrow_schema = options.fields.iter().any(needs_arrow_schema).then(|| {
            let published = Schema::new(schema.fields().iter().map(published).collect::<Vec<_>>());
            vec![KeyValue::new(ARROW_SCHEMA_META_KEY.into(), encode_arrow_schema(&published))]
        });
        let properties = WriterProperties::builder()
            .set_key_value_metadata(arrow_schema)
            .set_compression(options.codec.compression()?)
            .set_writer_version(if options.version == 2 {
                WriterVersion::PARQUET_2_0
            } else {
                WriterVersion::PARQUET_1_0
            })
            .set_dictionary_enabled(options.dictionary)
            .set_dictionary_page_size_limit(options.dictionary_bytes())
            .set_data_page_size_limit(options.page_bytes)
            .set_data_page_row_count_limit(options.page_rows)
            .set_write_batch_size(options.page_rows.min(1000));
        let properties = Arc::new(properties.build());
        let template = SerializedFileWriter::new(io::sink(), layout.root_schema_ptr(), properties.clone())?;
        let general = ArrowRowGroupWriterFactory::try_new(&template, schema.clone())?;
        let roots: Vec<_> = (0..layout.num_columns()).map(|leaf| layout.get_column_root_idx(leaf)).collect();
        let first_leaves =
            (0..=schema.fields().len()).map(|root| roots.partition_point(|&other| other < root)).collect();
        Ok(Self { schema, layout, properties, options: options.clone(), general, first_leaves })
    }
}

impl BinaryEncoder for ParquetLoader {
    fn group_bytes(&self) -> usize {
        self.options.row_group_bytes
    }

    fn check(&self, batch: &Batch) -> Option<BadValue> {
        first_bad_value(batch, self.schema.fields())
    }

    /// One row group, its columns in parallel when on a pool.
    fn encode(&self, batches: &[Batch]) -> Result<Encoded> {
        let leaf = |root: usize| &self.layout.columns()[self.first_leaves[root]];
        let arrays = |root: usize| batches.iter().map(move |batch| &batch.columns[root]);
        let is_flat = |root| arrays(root).all(|array| flat_writer::can_write(leaf(root), array, &self.options));
        let roots = 0..self.schema.fields().len();
        let mut writers = match roots.clone().all(is_flat) {
            true => vec![].into_iter(),
            false => self.general.create_column_writers(0).map_err(Error::internal)?.into_iter(),
        };
        let with_writers = |root: usize| {
            (root, writers.by_ref().take(self.first_leaves[root + 1] - self.first_leaves[root]).collect())
        };
        let chunks = map_in_parallel(roots.map(with_writers).collect(), |(root, writers)| {
            if is_flat(root) {
                return Ok(vec![flat_writer::write(leaf(root), arrays(root), &self.options)?]);
            }
            let encoded = encode_with(writers, self.schema.field(root), arrays(root)).map_err(Error::internal)?;
            Chunk::rewrite(&self.layout.root_schema().get_fields()[root], encoded)
        })?;
        Ok(Box::new(chunks.into_iter().flatten().collect::<Vec<Chunk>>()))
    }

    fn create(&self, file: StagedFile) -> Result<Box<dyn FileWriter>> {
        let path = file.path().to_owned();
        let writer = SerializedFileWriter::new(file, self.layout.root_schema_ptr(), self.properties.clone());
        Ok(Box::new(Writer(writer.map_err(|cause| write_failure(&path, cause))?)))
    }
}

fn encode_with<'a>(
    mut writers: Vec<ArrowColumnWriter>,
    field: &ArrowField,
    arrays: impl Iterator<Item = &'a ArrayRef>,
) -> Result<Vec<ArrowColumnChunk>, ParquetError> {
    for array in arrays {
        let array = encode(array, field).map_err(|refusal| ParquetError::General(refusal.into()))?;
        for (writer, leaf) in writers.iter_mut().zip(compute_leaves(field, &array)?) {
            writer.write(&leaf)?;
        }
    }
    writers.into_iter().map(ArrowColumnWriter::close).collect()
}

impl FileWriter for Writer {
    fn append(&mut self, group: Encoded) -> Result<()> {
        let chunks = group.downcast::<Vec<Chunk>>().map_err(|_| Error::internal("a group is of another format"))?;
        let written = self.0.next_row_group().and_then(|mut writer| {
            chunks.into_iter().try_for_each(|Chunk { bytes, summary }| writer.append_column(&bytes, summary))?;
            writer.close()
        });
        let file = self.0.inner_mut();
        written.and_then(|_| Ok(file.release()?)).map_err(|cause| write_failure(file.path(), cause))
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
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
