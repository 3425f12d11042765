use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{ChunkReader, Length};

use super::claims::{Limits, check_footer, excess, page_header};

/// A file this small is read with one call, as each page would cost two.
const READ_WHOLE_BYTES: u64 = 256 << 10;

/// The footer's length and the magic.
const TAIL_BYTES: u64 = 8;

/// A file that many workers read at once. The crate's own reader for `File` shares one cursor among them.
#[derive(Clone)]
pub struct SourceFile {
    content: Content,
    /// Known once the footer has been read.
    pages: Option<Arc<Pages>>,
}

#[derive(Clone)]
enum Content {
    Loaded(Bytes),
    OnDisk { handle: Arc<File>, length: u64 },
}

struct Pages {
    limit: usize,
    /// No sound page is larger than the column that it is in.
    plausible: usize,
    /// Where the pages start that the crate reads whole, header included. In order.
    indexed: Vec<u64>,
}

impl SourceFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let handle = File::open(path)?;
        let length = handle.metadata()?.len();
        if length > READ_WHOLE_BYTES {
            return Ok(Self { content: Content::OnDisk { handle: Arc::new(handle), length }, pages: None });
        }
        let mut bytes = vec![0; length as usize];
        handle.read_exact_at(&mut bytes, 0)?;
        Ok(Self { content: Content::Loaded(bytes.into()), pages: None })
    }

    /// Leaves a file without a footer for the crate to refuse.
    pub fn check_footer(&self, limits: &Limits) -> Result<()> {
        let Some(end) = self.len().checked_sub(TAIL_BYTES) else { return Ok(()) };
        let &[a, b, c, d, b'P', b'A', b'R', b'1'] = &self.get_bytes(end, TAIL_BYTES as usize)?[..] else {
            return Ok(());
        };
        let length = u32::from_le_bytes([a, b, c, d]);
        let Some(start) = end.checked_sub(length.into()) else { return Ok(()) };
        excess("the size of its footer", length as usize, limits.footer_bytes, "withMaxFooterBytes")
            .map_err(ParquetError::General)?;
        check_footer(&self.get_bytes(start, length as usize)?, limits).map_err(ParquetError::General)
    }

    /// From here on, the header of every page that is read gets checked.
    pub fn check_pages(&mut self, footer: &ParquetMetaData, limit: usize) {
        let (mut largest, mut indexed) = (0, Vec::new());
        for (number, group) in footer.row_groups().iter().enumerate() {
            for (leaf, column) in group.columns().iter().enumerate() {
                largest = largest.max(column.uncompressed_size());
                if let Some(pages) = footer.page_index().and_then(|index| index.page_locations(number, leaf)) {
                    let first = column.dictionary_page_offset().unwrap_or(column.data_page_offset());
                    indexed.extend(pages.iter().map(|page| page.offset).chain([first]).map(i64::cast_unsigned));
                }
            }
        }
        indexed.sort_unstable();
        // Some writers have counted loosely.
        let plausible = (largest as usize).saturating_mul(2).saturating_add(1 << 20);
        self.pages = Some(Arc::new(Pages { limit, plausible, indexed }));
    }
}

impl Pages {
    fn check(&self, header: &[u8]) -> Result<()> {
        let malformed =
            || ParquetError::General("a page header is malformed, or claims more than its column holds".into());
        let page = page_header(header).ok_or_else(malformed)?;
        excess("the size of a page", page.decoded, self.limit, "withMaxPageBytes").map_err(ParquetError::General)?;
        // A boolean, the smallest entry, takes a bit.
        let is_plausible = page.decoded.max(page.stored) <= self.plausible
            && page.dictionary_entries / 8 <= page.decoded.max(page.stored);
        is_plausible.then_some(()).ok_or_else(malformed)
    }
}

impl Length for SourceFile {
    fn len(&self) -> u64 {
        match &self.content {
            Content::Loaded(bytes) => bytes.len() as u64,
            Content::OnDisk { length, .. } => *length,
        }
    }
}

impl ChunkReader for SourceFile {
    type T = BufReader<Cursor>;

    /// Only page headers and the footer's length are read this way.
    fn get_read(&self, position: u64) -> Result<Self::T> {
        let check = self.pages.clone();
        Ok(BufReader::with_capacity(512, Cursor { content: self.content.clone(), position, check }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.len() {
            return Err(ParquetError::EOF(format!("{length} bytes at {start} lie beyond the end of the file")));
        }
        let bytes = match &self.content {
            Content::Loaded(bytes) => bytes.slice(start as usize..start as usize + length),
            Content::OnDisk { handle, .. } => {
                let mut bytes = vec![0; length];
                handle.read_exact_at(&mut bytes, start)?;
                bytes.into()
            }
        };
        if let Some(pages) = self.pages.as_ref().filter(|pages| pages.indexed.binary_search(&start).is_ok()) {
            pages.check(&bytes)?;
        }
        Ok(bytes)
    }
}

pub struct Cursor {
    content: Content,
    position: u64,
    /// Applied to the first read. The crate also opens cursors that it never reads from, at places that are no header.
    check: Option<Arc<Pages>>,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &self.content {
            Content::Loaded(bytes) => bytes.get(self.position as usize..).unwrap_or_default().read(buffer)?,
            Content::OnDisk { handle, .. } => handle.read_at(buffer, self.position)?,
        };
        self.check.take().map_or(Ok(()), |pages| pages.check(&buffer[..count])).map_err(io::Error::other)?;
        self.position += count as u64;
        Ok(count)
    }
}
