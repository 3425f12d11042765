//! A reader for what most columns are: not nested, and plain or dictionary-encoded. Unlike the crate's, it leaves
//! the values as they are stored until it is known which rows are wanted. On anything unusual, damage included, it
//! gives `None`, and the crate reads those rows or says what is wrong.

mod plain;
mod runs;

use arrow_array::Array;
use arrow_buffer::{BooleanBufferBuilder, NullBuffer};
use arrow_schema::DataType;
use bytes::{Buf, Bytes};
use parquet::arrow::arrow_reader::RowSelector;
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::file::metadata::ColumnChunkMetaData;

use plain::Collector;
pub use plain::Layout;
use runs::Runs;

use super::pages::Pages;
use super::vector::{NO_VALUE, Values, Vector, gather};
use crate::values::{Field, concat};

/// A larger dictionary is converted only as its entries are used, since a filter may leave few of them.
const MOST_CONVERTED_ENTRIES: usize = 8192;

pub struct FlatColumn<'a> {
    field: &'a Field,
    layout: Layout,
    is_optional: bool,
    pages: Pages,
    dictionary: Option<Values<'a>>,
    page: Option<DataPage>,
    /// Skipping waits for the next read, so that a page with no wanted row is not even unpacked.
    unwanted: usize,
}

/// What is left of a page.
struct DataPage {
    rows: usize,
    levels: Option<Runs>,
    values: Stored,
}

enum Stored {
    Codes(Runs),
    Plain(Bytes),
}

impl<'a> FlatColumn<'a> {
    pub fn new(field: &'a Field, chunk: &ColumnChunkMetaData, decoded: &DataType, pages: Pages) -> Option<Self> {
        let is_rare = |encoding| {
            matches!(
                encoding,
                Encoding::DELTA_BINARY_PACKED
                    | Encoding::DELTA_BYTE_ARRAY
                    | Encoding::DELTA_LENGTH_BYTE_ARRAY
                    | Encoding::BYTE_STREAM_SPLIT
            )
        };
        let column = chunk.column_descr();
        let layout = Layout::of(column, decoded).filter(|_| !chunk.encodings().any(is_rare))?;
        let is_optional = column.max_def_level() > 0;
        Some(Self { field, layout, is_optional, pages, dictionary: None, page: None, unwanted: 0 })
    }

    pub fn skip(&mut self, spans: &[RowSelector]) {
        self.unwanted += spans.iter().map(|span| span.row_count).sum::<usize>();
    }

    /// Whether a read has ended before the column has.
    pub fn has_surplus(&mut self) -> bool {
        self.unwanted == 0 && self.current_page().is_some()
    }

    /// `spans` select `rows` rows.
    pub fn read(&mut self, spans: &[RowSelector], rows: usize) -> Option<Vector<'a>> {
        let layout = self.layout.clone();
        let (mut codes, mut values) = (Vec::new(), Collector::new(&layout, rows));
        let mut present = BooleanBufferBuilder::new(if self.is_optional { rows } else { 0 });
        for span in spans {
            if span.skip {
                self.unwanted += span.row_count;
                continue;
            }
            self.catch_up()?;
            let mut left = span.row_count;
            while left > 0 {
                let page = self.current_page()?;
                let taken = left.min(page.rows);
                let count = page.advance(taken, &mut present)?;
                match &mut page.values {
                    // Writers give a dictionary up, but do not return to it.
                    Stored::Codes(_) if values.count > 0 => return None,
                    Stored::Codes(runs) => runs.read(count, &mut codes)?,
                    Stored::Plain(bytes) => values.take(bytes, count)?,
                }
                left -= taken;
            }
        }

        let nulls = (codes.len() + values.count < rows).then(|| NullBuffer::new(present.finish()));
        if nulls.is_some() && !self.field.nullable {
            return None;
        }
        let count = codes.len() + values.count;
        let values = Values::Stored(values.finish()?, layout, &self.field.ty);
        let in_order = |values, nulls: Option<NullBuffer>| {
            let codes = nulls.as_ref().map(|nulls| spread(nulls, |place| place as u32));
            Some(Vector { values, is_shared: false, codes, nulls })
        };
        if codes.is_empty() {
            return in_order(values, nulls);
        }
        let dictionary = self.dictionary.clone()?;
        let entries = u32::try_from(dictionary.array().len()).ok()?;
        codes.iter().fold(true, |fit, &code| fit & (code < entries)).then_some(())?;
        if codes.len() < count {
            let parts = [
                dictionary.convert(|entries| gather(entries, codes.iter().copied(), None))?,
                values.convert(|rest| Some(rest.clone()))?,
            ];
            return in_order(Values::Converted(concat(&parts).ok()?), nulls);
        }
        if let Some(nulls) = &nulls {
            codes = spread(nulls, |place| codes[place.min(count - 1)]);
        }
        Some(Vector { values: dictionary, is_shared: true, codes: Some(codes), nulls })
    }

    fn catch_up(&mut self) -> Option<()> {
        while self.unwanted > 0 {
            if self.page.as_ref().is_none_or(|page| page.rows == 0) {
                let next = self.pages.peek().ok()??;
                match next.num_rows.or(next.num_levels) {
                    Some(rows) if rows <= self.unwanted => {
                        self.pages.skip().ok()?;
                        self.unwanted -= rows;
                    }
                    _ => self.load_page()?,
                }
                continue;
            }
            let page = self.page.as_mut()?;
            let rows = self.unwanted.min(page.rows);
            let count = page.advance(rows, &mut BooleanBufferBuilder::new(0))?;
            match &mut page.values {
                Stored::Codes(runs) => runs.skip(count)?,
                Stored::Plain(bytes) => self.layout.skip(bytes, count)?,
            }
            self.unwanted -= rows;
        }
        Some(())
    }

    fn current_page(&mut self) -> Option<&mut DataPage> {
        while self.page.as_ref().is_none_or(|page| page.rows == 0) {
            self.load_page()?;
        }
        self.page.as_mut()
    }

    fn load_page(&mut self) -> Option<()> {
        self.page = None;
        let page = self.pages.read().ok()??;
        let (mut bytes, rows) = (page.buffer().clone(), page.num_values() as usize);
        let level_bytes = match page {
            Page::DictionaryPage { encoding: Encoding::PLAIN | Encoding::PLAIN_DICTIONARY, .. }
                if self.dictionary.is_none() =>
            {
                self.dictionary = Some(match Collector::whole_page(&self.layout, bytes, rows)? {
                    few if rows <= MOST_CONVERTED_ENTRIES => {
                        Values::Converted(self.layout.convert(&few, &self.field.ty)?)
                    }
                    many => Values::Stored(many, self.layout.clone(), &self.field.ty),
                });
                return Some(());
            }
            Page::DataPage { .. } if !self.is_optional => 0,
            Page::DataPage { def_level_encoding: Encoding::RLE, .. } => bytes.try_get_u32_le().ok()?,
            Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len: 0, .. } => def_levels_byte_len,
            _ => return None,
        };
        let levels = (level_bytes as usize <= bytes.len()).then(|| bytes.split_to(level_bytes as usize))?;
        let values = match page.encoding() {
            Encoding::PLAIN => Stored::Plain(bytes),
            Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY => {
                let width = bytes.try_get_u8().unwrap_or(0);
                Stored::Codes(Runs::new(bytes, width.into())?)
            }
            _ => return None,
        };
        self.page = Some(DataPage { rows, levels: Runs::new(levels, 1).filter(|_| self.is_optional), values });
        Some(())
    }
}

impl DataPage {
    /// Moves past the levels of some rows, and gives how many of those have a value.
    fn advance(&mut self, rows: usize, present: &mut BooleanBufferBuilder) -> Option<usize> {
        self.rows -= rows;
        let (Some(levels), before) = (&mut self.levels, present.len()) else { return Some(rows) };
        levels.read_bits(rows, present)?;
        Some(arrow_buffer::bit_chunk_iterator::UnalignedBitChunk::new(present.as_slice(), before, rows).count_ones())
    }
}

/// A code for each row, from one for each row that has a value. Nulls cannot be predicted, so nothing branches on them.
fn spread(nulls: &NullBuffer, code: impl Fn(usize) -> u32) -> Vec<u32> {
    let (mut codes, mut place) = (vec![0; nulls.len()], 0);
    for (rows, bits) in codes.chunks_mut(64).zip(nulls.inner().bit_chunks().iter_padded()) {
        for (bit, row) in rows.iter_mut().enumerate() {
            let is_present = (bits >> bit & 1) as u32;
            *row = code(place) | NO_VALUE.wrapping_add(is_present);
            place += is_present as usize;
        }
    }
    codes
}
