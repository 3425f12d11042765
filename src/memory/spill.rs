use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::{RecordBatch, RecordBatchOptions};
use arrow_ipc::MetadataVersion;
use arrow_ipc::reader::StreamDecoder;
use arrow_ipc::writer::{IpcWriteOptions, StreamWriter};
use arrow_schema::{Field, Schema};

use super::read_at;
use crate::values::{Batch, Error, Meter, Result};

/// One file for any number of batches, from any thread. It has no name, so no other user can open it, and it is
/// gone when the last handle drops, or the process dies.
pub struct SpillFile {
    file: File,
    directory: PathBuf,
    length: AtomicU64,
    meter: Meter,
}

/// A batch that waits in a spill file.
#[derive(Clone)]
pub struct Spilled {
    file: Arc<SpillFile>,
    offset: u64,
    length: usize,
    pub rows: usize,
}

impl SpillFile {
    pub fn create(directory: &Path) -> Result<Arc<Self>> {
        let file =
            tempfile::tempfile_in(directory).map_err(|cause| Error::io("create a spill file in", directory, &cause))?;
        Ok(Arc::new(Self { file, directory: directory.into(), length: AtomicU64::new(0), meter: Meter::running() }))
    }

    pub fn write(self: &Arc<Self>, batch: &Batch) -> Result<Spilled> {
        let batch = batch.compact()?;
        let fields: Vec<_> =
            batch.columns.iter().map(|column| Field::new("", column.data_type().clone(), true)).collect();
        let schema = Arc::new(Schema::new(fields));
        let rows = RecordBatchOptions::new().with_row_count(Some(batch.rows));

        let options = IpcWriteOptions::try_new(16, false, MetadataVersion::V5)?;
        let mut writer =
            StreamWriter::try_new_with_options(Vec::with_capacity(batch.bytes() * 9 / 8), &schema, options)?;
        writer.write(&RecordBatch::try_new_with_options(schema, batch.columns.clone(), &rows)?)?;
        let bytes = writer.into_inner()?;

        let offset = self.length.fetch_add(bytes.len() as u64, Relaxed);
        self.file
            .write_all_at(&bytes, offset)
            .map_err(|cause| Error::io("write a spill file in", &self.directory, &cause))?;
        self.meter.add_spilled(batch.rows);
        Ok(Spilled { file: self.clone(), offset, length: bytes.len(), rows: batch.rows })
    }
}

impl Spilled {
    pub fn bytes(&self) -> usize {
        self.length
    }

    pub fn read(&self) -> Result<Batch> {
        let SpillFile { file, directory, .. } = &*self.file;
        let bytes = read_at(file, self.offset, self.length)
            .map_err(|cause| Error::io("read a spill file in", directory, &cause))?;
        let batch = StreamDecoder::new()
            .decode(&mut bytes.into())?
            .ok_or_else(|| Error::internal("a spill file lost its batch"))?;
        Ok(Batch { rows: batch.num_rows(), columns: batch.columns().to_vec() })
    }
}
