//! Puts pages together, with what the footer and the page index say of them.

use bytes::Bytes;
use parquet::basic::{BoundaryOrder, ConvertedType, Encoding, Type as PhysicalType};
use parquet::column::page::Page;
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::{ColumnChunkMetaData, ColumnIndexBuilder, OffsetIndexBuilder, PageEncodingStats};
use parquet::file::page_index::column_index::ColumnIndexMetaData;
use parquet::file::statistics::{Statistics, ValueStatistics};
use parquet::schema::types::ColumnDescPtr;

use super::bounds::{Bound, Bounds, shortened_max, shortened_min};
use super::pack::Packer;
use crate::formats::parquet::chunk::{Chunk, ChunkPages};
use crate::formats::parquet::write_options::Codec;
use crate::values::{Error, Result};

pub struct ChunkWriter<'a> {
    column: &'a ColumnDescPtr,
    codec: Codec,
    packer: Packer,
    written: ChunkPages,
    encodings: Vec<PageEncodingStats>,
    pages: Vec<DataPage<'a>>,
}

struct DataPage<'a> {
    rows: usize,
    nulls: usize,
    bounds: Bounds<'a>,
}

impl<'a> ChunkWriter<'a> {
    /// It will take about `bytes` at most.
    pub fn new(column: &'a ColumnDescPtr, codec: Codec, bytes: usize) -> Result<Self> {
        let packer = Packer::new(codec).map_err(Error::internal)?;
        Ok(Self { column, codec, packer, written: ChunkPages::with_capacity(bytes), encodings: vec![], pages: vec![] })
    }

    pub fn add_dictionary(&mut self, page: &[u8], entries: usize) -> Result<()> {
        let (num_values, encoding) = (entries as u32, Encoding::PLAIN);
        self.add(page, |buf| Page::DictionaryPage { buf, num_values, encoding, is_sorted: false })
    }

    pub fn add_page(
        &mut self,
        page: &[u8],
        encoding: Encoding,
        rows: usize,
        nulls: usize,
        bounds: Bounds<'a>,
    ) -> Result<()> {
        self.add(page, |buf| Page::DataPage {
            buf,
            num_values: rows as u32,
            encoding,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        })?;
        self.pages.push(DataPage { rows, nulls, bounds });
        Ok(())
    }

    fn add(&mut self, bytes: &[u8], page: impl FnOnce(Bytes) -> Page) -> Result<()> {
        let page = page(self.packer.pack(bytes).map_err(Error::internal)?.into());
        let (page_type, encoding) = (page.page_type(), page.encoding());
        match self.encodings.last_mut().filter(|last| (last.page_type, last.encoding) == (page_type, encoding)) {
            Some(last) => last.count += 1,
            None => self.encodings.push(PageEncodingStats { page_type, encoding, count: 1 }),
        }
        self.written.push(&page, bytes.len())
    }

    pub fn finish(self) -> Result<Chunk> {
        let rows = self.pages.iter().map(|page| page.rows).sum::<usize>();
        let mut offsets = OffsetIndexBuilder::new();
        for page in &self.pages {
            offsets.append_row_count(page.rows as i64);
            offsets.append_offset_and_size(0, 0);
        }
        let metadata = ColumnChunkMetaData::builder(self.column.clone())
            .set_compression(self.codec.compression().map_err(Error::internal)?)
            .set_encodings(self.encodings.iter().map(|pages| pages.encoding).chain([Encoding::RLE]).collect())
            .set_page_encoding_stats(self.encodings.clone())
            .set_num_values(rows as i64)
            .set_statistics(self.statistics());
        let summary = ColumnCloseResult {
            bytes_written: 0,
            rows_written: rows as u64,
            metadata: metadata.build().map_err(Error::internal)?,
            bloom_filter: None,
            // A page of NaNs has no bounds to put in one.
            column_index: self
                .pages
                .iter()
                .all(|page| page.bounds.nans == 0)
                .then(|| self.column_index())
                .transpose()?,
            offset_index: Some(offsets.build()),
        };
        self.written.finish(summary)
    }

    fn statistics(&self) -> Statistics {
        fn between<T>(range: Option<(T, T)>, nulls: usize) -> ValueStatistics<T> {
            let (min, max) = range.unzip();
            ValueStatistics::new(min, max, None, Some(nulls as u64), false)
        }
        let Bounds { range, nans } = self.pages.iter().fold(Bounds::default(), |all, page| all.union(page.bounds));
        let nulls = self.pages.iter().map(|page| page.nulls).sum();
        let (mut integers, mut floats, mut strings) = (None, None, None);
        match range {
            Some((Bound::Integer(min), Bound::Integer(max))) => integers = Some((min, max)),
            Some((Bound::Float(min), Bound::Float(max))) => floats = Some((min, max)),
            Some((Bound::Bytes(min), Bound::Bytes(max))) => strings = Some((min, max)),
            _ => {}
        }
        match self.column.physical_type() {
            PhysicalType::INT32 => {
                let range = integers.map(|(min, max)| (min as i32, max as i32));
                Statistics::Int32(between(range, nulls).with_backwards_compatible_min_max(true))
            }
            PhysicalType::INT64 => Statistics::Int64(between(integers, nulls).with_backwards_compatible_min_max(true)),
            PhysicalType::DOUBLE => Statistics::Double(between(floats, nulls).with_nan_count(Some(nans as u64))),
            _ => {
                let short = range.map(|range| self.stored(range));
                let exact = strings.zip(short.as_ref()).map(|((min, max), short)| (min == short.0, max == short.1));
                let (min_is_exact, max_is_exact) = exact.unwrap_or_default();
                let statistics = between(short.map(|(min, max)| (min.into(), max.into())), nulls);
                Statistics::ByteArray(statistics.with_min_is_exact(min_is_exact).with_max_is_exact(max_is_exact))
            }
        }
    }

    fn column_index(&self) -> Result<ColumnIndexMetaData> {
        let mut index = ColumnIndexBuilder::new(self.column.physical_type());
        let (mut previous, mut ascends, mut descends) = (None, true, true);
        for DataPage { rows, nulls, bounds } in &self.pages {
            let range = bounds.range;
            let (min, max) = range.map(|range| self.stored(range)).unwrap_or_default();
            if let Some(range) = range {
                // Bounds that are cut short need not keep their order.
                let is_whole = !matches!(range, (Bound::Bytes(a), Bound::Bytes(b)) if a != min || b != max);
                let (least, greatest) = previous.replace(range).unwrap_or(range);
                ascends &= is_whole && least <= range.0 && greatest <= range.1;
                descends &= is_whole && least >= range.0 && greatest >= range.1;
            }
            let nans = (self.column.physical_type() == PhysicalType::DOUBLE).then_some(bounds.nans as i64);
            index.append(nulls == rows, min, max, *nulls as i64, nans);
        }
        index.set_boundary_order(match (ascends, descends) {
            (true, _) => BoundaryOrder::ASCENDING,
            (_, true) => BoundaryOrder::DESCENDING,
            _ => BoundaryOrder::UNORDERED,
        });
        index.build().map_err(Error::internal)
    }

    fn stored(&self, (min, max): (Bound, Bound)) -> (Vec<u8>, Vec<u8>) {
        let is_text = self.column.converted_type() != ConvertedType::NONE;
        let bytes = |bound, is_max| match bound {
            Bound::Integer(value) if self.column.physical_type() == PhysicalType::INT32 => {
                (value as i32).to_le_bytes().to_vec()
            }
            Bound::Integer(value) => value.to_le_bytes().to_vec(),
            Bound::Float(value) => value.to_le_bytes().to_vec(),
            Bound::Bytes(string) if is_max => shortened_max(string, is_text),
            Bound::Bytes(string) => shortened_min(string, is_text).to_vec(),
        };
        (bytes(min, false), bytes(max, true))
    }
}
