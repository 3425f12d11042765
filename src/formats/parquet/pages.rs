//! The pages of one column chunk. No size that a header claims is acted on before it is checked.

use std::collections::VecDeque;
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::basic::CompressionCodec;
use parquet::column::page::{Page, PageMetadata};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::page_index::offset_index::PageLocation;
use parquet::file::reader::ChunkReader;

use super::limits::excess;
use super::page_header::{self, PageHeader};
use super::shared_pages::SharedPages;
use super::source_file::SourceFile;
use super::unpack::unpack;
use crate::memory::to_overwrite;

/// Enough for nearly any header. Each read takes this much more, so that the next header needs no call of its own.
const HEADER_BYTES: usize = 512;
/// Statistics can hold two long strings.
const LONGEST_HEADER: usize = 32 << 20;

const MALFORMED: &str = "a page header is malformed, or claims more than its column holds";

pub struct Pages {
    source: SourceFile,
    shared: Arc<SharedPages>,
    codec: CompressionCodec,
    position: u64,
    end: u64,
    /// Some bytes from `position` on.
    window: Bytes,
    /// If the file has an index, where each data page still to come starts, and its rows.
    indexed: Option<VecDeque<(u64, usize)>>,
    limit: usize,
    /// No sound page is larger than the column that it is in.
    plausible: usize,
}

impl Pages {
    pub fn new(
        source: SourceFile,
        shared: Arc<SharedPages>,
        chunk: &ColumnChunkMetaData,
        index: &[PageLocation],
        rows: usize,
        limit: usize,
    ) -> Self {
        let (position, length) = chunk.byte_range();
        let ends = index.iter().skip(1).map(|page| page.first_row_index as usize).chain([rows]);
        let pages = index
            .iter()
            .zip(ends)
            .map(|(page, end)| (page.offset as u64, end.saturating_sub(page.first_row_index as usize)));
        Self {
            source,
            shared,
            codec: chunk.compression_codec(),
            position,
            end: position.saturating_add(length),
            window: Bytes::new(),
            indexed: (!index.is_empty()).then(|| pages.collect()),
            limit,
            // Some writers have counted loosely.
            plausible: (chunk.uncompressed_size().max(chunk.compressed_size()) as usize)
                .saturating_mul(2)
                .saturating_add(1 << 20),
        }
    }

    pub fn peek(&mut self) -> Result<Option<PageMetadata>, String> {
        match self.listed_rows() {
            Some(rows) => Ok(Some(PageMetadata { num_rows: Some(rows), num_levels: None, is_dict: false })),
            None => Ok(self.header()?.and_then(|header| header.summary())),
        }
    }

    pub fn skip(&mut self) -> Result<(), String> {
        let header = if self.listed_rows().is_some() { None } else { self.header()? };
        self.advance(header.map_or(0, |header| header.length + header.stored));
        Ok(())
    }

    pub fn read(&mut self) -> Result<Option<Page>, String> {
        let Some(header) = self.header()? else { return Ok(None) };
        let (length, is_dictionary) =
            (header.length + header.stored, header.page.as_ref().is_some_and(Page::is_dictionary_page));
        let page = self.shared.clone().get(self.position, is_dictionary, || self.unpack(header))?;
        self.advance(length);
        Ok(Some(page))
    }

    fn unpack(&mut self, PageHeader { length, stored, unpacked, checksum, page }: PageHeader) -> Result<Page, String> {
        let mut page = page.ok_or(MALFORMED)?;
        excess("the size of a page", unpacked, self.limit, "withMaxPageBytes")?;
        // A boolean, the smallest entry, takes a bit.
        if unpacked > self.plausible
            || page.is_dictionary_page() && page.num_values() as usize / 8 > unpacked.max(stored)
        {
            return Err(MALFORMED.into());
        }
        self.fill(length + stored)?;
        let packed = self.window.slice(length..length + stored);
        if checksum.is_some_and(|expected| page_header::checksum(&packed) != expected) {
            return Err("a page does not match its checksum".into());
        }

        // The levels of a version 2 page are never compressed.
        let (buffer, levels, is_packed) = match &mut page {
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, is_compressed, .. } => {
                (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize, *is_compressed)
            }
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0, true),
        };
        if levels > unpacked.min(stored) {
            return Err(MALFORMED.into());
        }
        *buffer = match self.codec {
            CompressionCodec::LZO => return Err("it is compressed with LZO, which is not supported".into()),
            codec if codec == CompressionCodec::UNCOMPRESSED || !is_packed => packed,
            codec => {
                // SAFETY: the levels and `unpack` fill all the bytes, or they are dropped unread.
                let mut bytes = unsafe { to_overwrite(unpacked) };
                bytes[..levels].copy_from_slice(&packed[..levels]);
                unpack(codec, &packed[levels..], &mut bytes[levels..])
                    .ok_or("a page does not unpack to the size that its header gives")?;
                bytes.into()
            }
        };
        Ok(page)
    }

    /// The rows of the next page, if the index has it. A dictionary comes before those.
    fn listed_rows(&self) -> Option<usize> {
        self.indexed.as_ref()?.front().filter(|&&(start, _)| start <= self.position).map(|&(_, rows)| rows)
    }

    /// That of the next page which holds values or a dictionary.
    fn header(&mut self) -> Result<Option<PageHeader>, String> {
        let mut wanted = HEADER_BYTES / 4;
        while self.position < self.end {
            let left = (self.end - self.position) as usize;
            self.fill(wanted.min(left))?;
            match PageHeader::parse(&self.window) {
                Some(header) if header.length + header.stored > left => return Err(MALFORMED.into()),
                Some(header) if header.page.is_some() => return Ok(Some(header)),
                Some(header) => self.advance(header.length + header.stored),
                None if wanted >= left.min(LONGEST_HEADER) => return Err(MALFORMED.into()),
                None => wanted *= 8,
            }
        }
        Ok(None)
    }

    fn fill(&mut self, length: usize) -> Result<(), String> {
        if self.window.len() < length {
            let length = (length + HEADER_BYTES).min((self.end - self.position) as usize);
            self.window = self.source.get_bytes(self.position, length).map_err(|cause| cause.to_string())?;
        }
        Ok(())
    }

    /// Moves past the next page, which is `length` bytes long unless the index says where the one after it starts.
    fn advance(&mut self, length: usize) {
        let is_listed = self.listed_rows().is_some();
        let next = match &mut self.indexed {
            Some(pages) => {
                pages.drain(..usize::from(is_listed));
                pages.front().map_or(self.end, |&(start, _)| start)
            }
            None => self.position + length as u64,
        };
        match next.checked_sub(self.position).filter(|&step| step < self.window.len() as u64) {
            Some(step) => self.window.advance(step as usize),
            None => self.window = Bytes::new(),
        }
        self.position = next;
    }
}
