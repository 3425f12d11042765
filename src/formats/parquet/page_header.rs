use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageMetadata};

use super::thrift::{FALSE, STRUCT, StructWriter, THRIFT_DEPTH, Thrift};

/// The page types of parquet.thrift.
const DATA: usize = 0;
const DICTIONARY: usize = 2;
const DATA_V2: usize = 3;

pub struct PageHeader {
    /// Its own size.
    pub length: usize,
    pub stored: usize,
    pub unpacked: usize,
    pub checksum: Option<u32>,
    /// With no bytes yet. `None` for a kind of page that readers pass over.
    pub page: Option<Page>,
}

impl PageHeader {
    /// `None` if the bytes do not start with a whole, sound header.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (mut input, mut fields, mut details) = (Thrift(bytes), Numbers::default(), Numbers::default());
        input.fields(|thrift, id, kind| match (id, kind) {
            (5 | 7 | 8, STRUCT) => thrift.fields(|thrift, id, kind| details.read(thrift, id, kind)),
            _ => fields.read(thrift, id, kind),
        })?;

        let buf = Bytes::new();
        let page = match fields.0[1]? {
            DATA => Some(Page::DataPage {
                buf,
                num_values: details.count(1)?,
                encoding: details.encoding(2)?,
                def_level_encoding: details.encoding(3)?,
                rep_level_encoding: details.encoding(4)?,
                statistics: None,
            }),
            DICTIONARY => Some(Page::DictionaryPage {
                buf,
                num_values: details.count(1)?,
                encoding: details.encoding(2)?,
                is_sorted: false,
            }),
            DATA_V2 => Some(Page::DataPageV2 {
                buf,
                num_values: details.count(1)?,
                num_nulls: details.count(2)?,
                num_rows: details.count(3)?,
                encoding: details.encoding(4)?,
                def_levels_byte_len: details.count(5)?,
                rep_levels_byte_len: details.count(6)?,
                is_compressed: details.0[7] != Some(0),
                statistics: None,
            }),
            _ => None,
        };
        Some(Self {
            length: bytes.len() - input.0.len(),
            unpacked: fields.count(2)? as usize,
            stored: fields.count(3)? as usize,
            checksum: fields.0[4].map(|signed| signed as u32),
            page,
        })
    }

    pub fn summary(&self) -> Option<PageMetadata> {
        let page = self.page.as_ref()?;
        Some(PageMetadata {
            num_rows: if let Page::DataPageV2 { num_rows, .. } = page { Some(*num_rows as usize) } else { None },
            num_levels: page.is_data_page().then_some(page.num_values() as usize),
            is_dict: page.is_dictionary_page(),
        })
    }
}

/// Of a page's stored bytes. Of the CRC-32s that we link, only this one uses the processor's instructions for it.
pub fn checksum(stored: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(stored);
    crc.sum()
}

/// The header for a page that holds its stored bytes. The crate's own has no checksum. `None` if it is too large.
pub fn write_header(page: &Page, unpacked: usize, out: &mut Vec<u8>) -> Option<()> {
    let mut header = StructWriter::new(out);
    header.integer(1, page.page_type() as i32);
    header.integer(2, unpacked.try_into().ok()?);
    header.integer(3, page.buffer().len().try_into().ok()?);
    header.integer(4, checksum(page.buffer()).cast_signed());

    let mut details = header.structure(match page {
        Page::DataPage { .. } => 5,
        Page::DictionaryPage { .. } => 7,
        Page::DataPageV2 { .. } => 8,
    });
    details.integer(1, page.num_values().try_into().ok()?);
    match *page {
        Page::DataPage { encoding, def_level_encoding, rep_level_encoding, .. } => {
            details.integer(2, encoding as i32);
            details.integer(3, def_level_encoding as i32);
            details.integer(4, rep_level_encoding as i32);
        }
        Page::DictionaryPage { encoding, .. } => details.integer(2, encoding as i32),
        Page::DataPageV2 {
            num_nulls,
            num_rows,
            encoding,
            def_levels_byte_len,
            rep_levels_byte_len,
            is_compressed,
            ..
        } => {
            details.integer(2, num_nulls.cast_signed());
            details.integer(3, num_rows.cast_signed());
            details.integer(4, encoding as i32);
            details.integer(5, def_levels_byte_len.cast_signed());
            details.integer(6, rep_levels_byte_len.cast_signed());
            details.boolean(7, is_compressed);
        }
    }
    details.end();
    header.end();
    Some(())
}

/// The integer and boolean fields of one structure, by id.
#[derive(Default)]
struct Numbers([Option<usize>; 8]);

impl Numbers {
    fn read(&mut self, thrift: &mut Thrift, id: usize, kind: u8) -> Option<()> {
        match (self.0.get_mut(id), kind) {
            (Some(field), ..=FALSE) => *field = Some(usize::from(kind != FALSE)),
            (Some(field), 4..=6) => *field = Some(thrift.size()?),
            _ => thrift.skip(kind, THRIFT_DEPTH)?,
        }
        Some(())
    }

    fn count(&self, id: usize) -> Option<u32> {
        i32::try_from(self.0[id]?).ok().map(i32::cast_unsigned)
    }

    fn encoding(&self, id: usize) -> Option<Encoding> {
        Encoding::VARIANTS.iter().copied().find(|&encoding| Some(encoding as usize) == self.0[id])
    }
}
