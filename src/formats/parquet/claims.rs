//! Checks what a file claims before the crate acts on it. The crate allocates the sizes and recurses to the depths
//! that it reads, and neither a failed allocation nor a full stack can be caught.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Limits {
    pub page_bytes: usize,
    pub footer_bytes: usize,
    pub columns: usize,
    /// Levels of lists, maps and structures.
    pub depth: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { page_bytes: 1 << 30, footer_bytes: 256 << 20, columns: 32_768, depth: 64 }
    }
}

/// What is beyond a limit, and the method that raises it.
pub type Excess = String;

pub fn excess(what: &str, claimed: usize, limit: usize, method: &str) -> Result<(), Excess> {
    match claimed > limit {
        true => Err(format!(
            "{what} is {claimed}, and the limit is {limit}; if the file is sound, raise it with {method}()"
        )),
        false => Ok(()),
    }
}

/// The types of Thrift's compact protocol that matter here.
const I32: u8 = 5;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

/// Deeper than any structure of the Parquet format.
const THRIFT_DEPTH: usize = 16;

struct Thrift<'a>(&'a [u8]);

impl Thrift<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn unsigned(&mut self) -> Option<usize> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= usize::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    /// A negative number comes out as a huge one.
    fn size(&mut self) -> Option<usize> {
        self.unsigned().map(|zigzag| (zigzag >> 1) ^ (zigzag & 1).wrapping_neg())
    }

    /// Calls `read` with each field's id and type. It must consume the value.
    fn fields(&mut self, mut read: impl FnMut(&mut Self, usize, u8) -> Option<()>) -> Option<()> {
        let mut id = 0_usize;
        loop {
            let header = self.byte()?;
            if header & 15 == 0 {
                return Some(());
            }
            id = if header >> 4 == 0 { self.size()? } else { id.wrapping_add(usize::from(header >> 4)) };
            read(self, id, header & 15)?;
        }
    }

    /// The length and the type of the elements.
    fn list(&mut self) -> Option<(usize, u8)> {
        let header = self.byte()?;
        Some((if header >> 4 == 15 { self.unsigned()? } else { usize::from(header >> 4) }, header & 15))
    }

    fn skip(&mut self, kind: u8, room: usize) -> Option<()> {
        let length = match kind {
            1 | 2 => 0,
            3 => 1,
            4..=6 => self.unsigned().map(|_| 0)?,
            7 => 8,
            8 => self.unsigned()?,
            LIST | 10 => {
                let ((length, element), room) = (self.list()?, room.checked_sub(1)?);
                // In a list, a boolean takes a byte.
                return (0..length).try_for_each(|_| self.skip(element.max(3), room));
            }
            STRUCT => return self.fields(|thrift, _, kind| thrift.skip(kind, room.checked_sub(1)?)),
            _ => return None,
        };
        self.0.split_off(..length).map(drop)
    }
}

pub fn check_footer(footer: &[u8], limits: &Limits) -> Result<(), Excess> {
    let (mut columns, mut depth) = (0, 0);
    let walked = Thrift(footer).fields(|thrift, id, kind| {
        if (id, kind) != (2, LIST) {
            return thrift.skip(kind, THRIFT_DEPTH);
        }
        // The schema is a tree in pre-order. This holds how many children each open group still expects.
        let mut open: Vec<usize> = vec![];
        for _ in 0..thrift.list()?.0 {
            let mut children = 0;
            thrift.fields(|thrift, id, kind| match (id, kind) {
                (5, I32) => thrift.size().map(|count| children = count),
                _ => thrift.skip(kind, THRIFT_DEPTH),
            })?;
            open.last_mut().into_iter().for_each(|expected| *expected -= 1);
            open.push(children);
            (columns, depth) = (columns + usize::from(children == 0), open.len().max(depth));
            while open.pop_if(|expected| *expected == 0).is_some() {}
        }
        open.is_empty().then_some(())
    });
    // The root and the leaf are no levels, and a list or a map takes two groups.
    excess("the depth of its schema", depth.saturating_sub(1) / 2, limits.depth, "withMaxDepth")?;
    excess("the number of its columns", columns, limits.columns, "withMaxColumns")?;
    walked.ok_or_else(|| "its footer is malformed".into())
}

/// The sizes at the start of a page header.
pub struct Page {
    pub decoded: usize,
    pub stored: usize,
    pub dictionary_entries: usize,
}

/// `None` if the bytes do not start as a page header does.
pub fn page_header(bytes: &[u8]) -> Option<Page> {
    let (mut decoded, mut stored, mut dictionary_entries) = (None, None, 0);
    // Statistics may run on past the bytes at hand, but they come last.
    _ = Thrift(bytes).fields(|thrift, id, kind| match (id, kind) {
        (2, _) => thrift.size().map(|size| decoded = Some(size)),
        (3, _) => thrift.size().map(|size| stored = Some(size)),
        (7, _) => thrift.fields(|thrift, id, kind| match id {
            1 => thrift.size().map(|count| dictionary_entries = count),
            _ => thrift.skip(kind, THRIFT_DEPTH),
        }),
        _ => thrift.skip(kind, THRIFT_DEPTH),
    });
    Some(Page { decoded: decoded?, stored: stored?, dictionary_entries })
}

/// How many integers a delta-encoded run claims, and the bytes after it if it is whole.
pub fn delta_run(bytes: &[u8]) -> Option<(usize, Option<&[u8]>)> {
    let mut input = Thrift(bytes);
    let (block, parts, count, _first) = (input.unsigned()?, input.unsigned()?, input.unsigned()?, input.unsigned()?);
    let mut skip_blocks = || {
        let (part, mut remaining) = (block.checked_div(parts).filter(|&part| part > 0)?, count.saturating_sub(1));
        while remaining > 0 {
            let _least = input.unsigned()?;
            for &width in input.0.split_off(..parts)?.iter().take(remaining.div_ceil(part)) {
                input.0.split_off(..part.checked_mul(width.into())? / 8)?;
                remaining = remaining.saturating_sub(part);
            }
        }
        Some(input.0)
    };
    Some((count, skip_blocks()))
}

/// How many levels of `width` bits some runs hold.
pub fn level_count(bytes: &[u8], width: usize) -> usize {
    let (mut input, mut levels) = (Thrift(bytes), 0);
    while let Some(header @ 2..=0xffff_ffff) = input.unsigned() {
        let is_packed = header % 2 == 1;
        let length = if is_packed { (header / 2 * width).min(input.0.len()) } else { width.div_ceil(8) };
        if input.0.split_off(..length).is_none() {
            break;
        }
        levels += if is_packed { length * 8 / width } else { header / 2 };
    }
    levels
}
