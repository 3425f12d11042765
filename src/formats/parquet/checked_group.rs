//! The pages of one row group, with the counts inside them checked before the crate allocates by them.

use std::sync::Arc;

use foldhash::HashMap;
use parquet::arrow::arrow_reader::RowGroups;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ParquetMetaData, RowGroupMetaData};
use parquet::schema::types::ColumnDescPtr;

use super::limits::{delta_run, excess, level_count};
use super::pages::Pages;
use super::shared_pages::SharedPages;
use super::source_file::SourceFile;

/// What a decoded value takes.
const VALUE_BYTES: usize = 16;

pub struct CheckedGroup<'a> {
    pub source: &'a SourceFile,
    pub footer: &'a ParquetMetaData,
    pub group: usize,
    pub page_bytes: usize,
    /// By leaf, for those that several slices read.
    pub shared: &'a HashMap<usize, Arc<SharedPages>>,
}

impl CheckedGroup<'_> {
    pub fn pages(&self, leaf: usize) -> Pages {
        let locations = self.footer.page_index().and_then(|index| index.page_locations(self.group, leaf));
        let chunk = self.footer.row_group(self.group).column(leaf);
        let shared = self.shared.get(&leaf).cloned().unwrap_or_default();
        Pages::new(
            self.source.clone(),
            shared,
            chunk,
            locations.map_or(&[], Vec::as_slice),
            self.num_rows(),
            self.page_bytes,
        )
    }
}

impl RowGroups for CheckedGroup<'_> {
    fn num_rows(&self) -> usize {
        self.footer.row_group(self.group).num_rows() as usize
    }

    fn column_chunks(&self, leaf: usize) -> Result<Box<dyn PageIterator>> {
        let column = self.footer.row_group(self.group).column(leaf).column_descr_ptr();
        Ok(Box::new(OneChunk(Some(CheckedPages { pages: self.pages(leaf), column, page_bytes: self.page_bytes }))))
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::once(self.footer.row_group(self.group)))
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.footer
    }
}

struct OneChunk(Option<CheckedPages>);

impl Iterator for OneChunk {
    type Item = Result<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.take().map(|pages| Ok(Box::new(pages) as _))
    }
}

impl PageIterator for OneChunk {}

struct CheckedPages {
    pages: Pages,
    column: ColumnDescPtr,
    page_bytes: usize,
}

impl CheckedPages {
    fn check(&self, page: &Page) -> Result<(), String> {
        let runs = match page.encoding() {
            Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
            Encoding::DELTA_BYTE_ARRAY => 2,
            _ => 0,
        };
        let values = page.num_values() as usize;
        // Other pages are decoded a batch at a time, whatever their count.
        if runs > 0 || self.column.max_rep_level() > 0 {
            excess("the decoded size of a page", values * VALUE_BYTES, self.page_bytes, "withMaxPageBytes")?;
        }
        // Skipping rows would wait forever for the missing levels.
        if self.column.max_rep_level() > 0 && self.repetition_levels(page).is_some_and(|levels| levels < values) {
            return Err("a page has fewer repetition levels than values".into());
        }
        let mut rest = if runs > 0 { self.after_levels(page) } else { None };
        for _ in 0..runs {
            let Some((count, after)) = rest.and_then(delta_run) else { break };
            if count > values {
                return Err("a page has more lengths than values".into());
            }
            rest = after;
        }
        Ok(())
    }

    /// `None` for a page that has none, or has them in the old encoding.
    fn repetition_levels(&self, page: &Page) -> Option<usize> {
        let encoded = match page {
            Page::DataPage { buf, rep_level_encoding: Encoding::RLE, .. } => {
                buf.split_first_chunk().and_then(|(length, rest)| rest.get(..u32::from_le_bytes(*length) as usize))
            }
            Page::DataPageV2 { buf, rep_levels_byte_len, .. } => buf.get(..*rep_levels_byte_len as usize),
            _ => return None,
        };
        Some(level_count(encoded.unwrap_or_default(), self.column.max_rep_level().ilog2() as usize + 1))
    }

    fn after_levels<'a>(&self, page: &'a Page) -> Option<&'a [u8]> {
        let &Page::DataPageV2 { ref buf, def_levels_byte_len, rep_levels_byte_len, .. } = page else {
            let levels = [self.column.max_rep_level(), self.column.max_def_level()];
            return levels.iter().filter(|&&most| most > 0).try_fold(&page.buffer()[..], |rest, _| {
                let (length, rest) = rest.split_first_chunk()?;
                rest.get(u32::from_le_bytes(*length) as usize..)
            });
        };
        buf.get(def_levels_byte_len as usize + rep_levels_byte_len as usize..)
    }
}

impl Iterator for CheckedPages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let page = self.pages.read().map_err(ParquetError::General)?;
        page.iter().try_for_each(|page| self.check(page)).map_err(ParquetError::General)?;
        Ok(page)
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek().map_err(ParquetError::General)
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip().map_err(ParquetError::General)
    }

    fn at_record_boundary(&mut self) -> Result<bool> {
        Ok(self.peek_next_page()?.is_none_or(|next| next.num_rows.is_some()))
    }
}
