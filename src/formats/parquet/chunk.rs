//! A column chunk as it goes into a file, whichever writer encoded its pages.

use bytes::Bytes;
use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::column::page::Page;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::statistics::{Statistics, ValueStatistics};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{Type as Node, TypePtr};

use super::page_header::{PageHeader, write_header};
use crate::values::{Error, Result};

pub struct Chunk {
    pub bytes: Bytes,
    pub summary: ColumnCloseResult,
}

/// The pages of a chunk, each after a header with its checksum.
pub struct ChunkPages {
    bytes: Vec<u8>,
    unpacked_bytes: usize,
    /// Where each data page starts, and its size.
    places: Vec<(usize, usize)>,
}

impl Chunk {
    /// The chunks that the crate has encoded for the leaves of one `column`.
    pub fn rewrite(column: &TypePtr, encoded: Vec<ArrowColumnChunk>) -> Result<Vec<Self>> {
        let summaries: Vec<_> = encoded.iter().map(|chunk| chunk.close().clone()).collect();
        let mut bytes = serialize(column, encoded).map_err(Error::internal)?;
        let rewrite = |summary: ColumnCloseResult| {
            let mut rest = bytes.split_to(summary.metadata.compressed_size() as usize);
            let mut pages = ChunkPages::with_capacity(rest.len() + rest.len() / 16);
            while !rest.is_empty() {
                let Some(PageHeader { length, stored, unpacked, page: Some(mut page), .. }) = PageHeader::parse(&rest)
                else {
                    return Err(Error::internal("an encoded page has no header"));
                };
                let (Page::DataPage { buf, .. } | Page::DataPageV2 { buf, .. } | Page::DictionaryPage { buf, .. }) =
                    &mut page;
                *buf = rest.split_to(length + stored).split_off(length);
                pages.push(&page, unpacked)?;
            }
            pages.finish(summary)
        };
        summaries.into_iter().map(rewrite).collect()
    }
}

/// The crate gives its pages up only to a file, so this starts one in memory.
fn serialize(column: &TypePtr, encoded: Vec<ArrowColumnChunk>) -> Result<Bytes, ParquetError> {
    const MAGIC_BYTES: usize = 4;

    let schema = Node::group_type_builder("schema").with_fields(vec![column.clone()]).build()?;
    let length = encoded.iter().map(|chunk| chunk.close().metadata.compressed_size() as usize).sum::<usize>();
    let mut file =
        SerializedFileWriter::new(Vec::with_capacity(MAGIC_BYTES + length), schema.into(), Default::default())?;
    let mut group = file.next_row_group()?;
    encoded.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
    group.close()?;
    file.flush()?;
    Ok(Bytes::from(std::mem::take(file.inner_mut())).split_off(MAGIC_BYTES))
}

impl ChunkPages {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), unpacked_bytes: 0, places: vec![] }
    }

    /// The `page` holds its stored bytes. A dictionary comes first.
    pub fn push(&mut self, page: &Page, unpacked: usize) -> Result<()> {
        let start = self.bytes.len();
        write_header(page, unpacked, &mut self.bytes).ok_or_else(|| Error::internal("a page is larger than 2 GiB"))?;
        self.unpacked_bytes += self.bytes.len() - start + unpacked;
        self.bytes.extend_from_slice(page.buffer());
        self.places.extend(page.is_data_page().then_some((start, self.bytes.len() - start)));
        Ok(())
    }

    /// Fills in the `summary`'s offsets and sizes.
    pub fn finish(self, mut summary: ColumnCloseResult) -> Result<Chunk> {
        let locations = summary.offset_index.iter_mut().flat_map(|index| &mut index.page_locations);
        for (location, &(start, size)) in locations.zip(&self.places) {
            (location.offset, location.compressed_page_size) = (start as i64, size as i32);
        }
        let first_data = self.places.first().map_or(self.bytes.len(), |&(start, _)| start);
        let unbounded = summary.metadata.statistics().and_then(without_bounds_beside_nan);
        let mut metadata = (summary.metadata.into_builder())
            .set_total_compressed_size(self.bytes.len() as i64)
            .set_total_uncompressed_size(self.unpacked_bytes as i64)
            .set_dictionary_page_offset((first_data > 0).then_some(0))
            .set_data_page_offset(first_data as i64);
        if let Some(statistics) = unbounded {
            (metadata, summary.column_index) = (metadata.set_statistics(statistics), None);
        }
        summary.metadata = metadata.build().map_err(Error::internal)?;
        summary.bytes_written = self.bytes.len() as u64;
        Ok(Chunk { bytes: self.bytes.into(), summary })
    }
}

/// NaN may not be a bound, and bounds that leave it out make Spark, for which it is the largest float, skip its rows.
/// `None` if there is no NaN.
fn without_bounds_beside_nan(statistics: &Statistics) -> Option<Statistics> {
    let nans = statistics.nan_count_opt().filter(|&count| count > 0)?;
    let counts = ValueStatistics::new(None, None, None, statistics.null_count_opt(), false);
    Some(Statistics::Double(counts.with_nan_count(Some(nans))))
}
