//! Tells what a file is by its content, since names often lie.

use std::io::{BufRead, Read, Seek};

use serde::Deserialize;
use zip::ZipArchive;

use super::source::{ALWAYS_ALLOWED, Choice, Input, Item, Items, damaged, encrypted, next, refused};
use super::{ods, package, xls, xlsx};
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::values::{ByteString, Result};

/// Real workbooks unpack to between 5 and 30 times their size.
const MOST_GROWTH: u64 = 100;
const MOST_BYTES: u64 = 2 << 30;

#[derive(Deserialize)]
pub struct Workbook {
    path: ByteString,
    version: FileVersion,
    /// `XLSX`, `XLS` or `ODS`, if it must be that.
    kind: Option<String>,
    max_bytes: Option<u64>,
    /// Whether a second thread may be used.
    pub may_read_ahead: bool,
}

impl Workbook {
    /// Also gives the limit on what it unpacks to.
    pub fn open(self, choice: Choice) -> Result<(Items, u64)> {
        let file = PinnedFile::open(self.path.as_path(), self.version).map_err(|cause| refused(format!("{cause}.")))?;
        let usual = file.size().saturating_mul(MOST_GROWTH).clamp(ALWAYS_ALLOWED, MOST_BYTES);
        let (limit, mut input) = (self.max_bytes.unwrap_or(usual), Input::buffered(file));
        let (kind, items) = match input.fill_buf().map_err(damaged)? {
            [0xD0, 0xCF, 0x11, 0xE0, ..] => ("XLS", xls::items(input, choice, limit)),
            [b'P', b'K', 0..8, ..] => {
                let mut archive = ZipArchive::new(input).map_err(damaged)?;
                package::check(&mut archive, limit)?;
                match is_ods(&mut archive)? {
                    true => ("ODS", ods::items(archive, choice, limit)),
                    false => ("XLSX", xlsx::items(archive, choice, limit)),
                }
            }
            other => return Err(refused(what_else(other))),
        };
        match self.kind.filter(|asked| asked != kind) {
            Some(asked) => Err(refused(format!("it is {kind}, and not {asked}. Leave withReader() out."))),
            None => Ok((items, limit)),
        }
    }
}

/// In order, each with whether it is visible.
pub fn sheet_names(workbook: Workbook) -> Result<Vec<(String, bool)>> {
    let (mut items, mut names) = (workbook.open(Choice::None)?.0, Vec::new());
    while let Some(Item::Sheet { name, is_visible }) = next(&mut items)? {
        names.push((name, is_visible));
    }
    Ok(names)
}

fn is_ods(archive: &mut ZipArchive<impl Read + Seek>) -> Result<bool> {
    let mut has = |name: &str, text: &str| {
        let mut start = Vec::new();
        archive.by_name(name).is_ok_and(|part| part.take(1 << 20).read_to_end(&mut start).is_ok())
            && memchr::memmem::find(&start, text.as_bytes()).is_some()
    };
    match () {
        () if has("META-INF/manifest.xml", "encryption-data") => Err(encrypted()),
        () if has("mimetype", "opendocument.spreadsheet") => Ok(true),
        () if has("_rels/.rels", "workbook.bin") => Err(refused("it is XLSB, which cannot be read. Save it as XLSX.")),
        () if has("[Content_Types].xml", "spreadsheetml") || has("_rels/.rels", "xl/") => Ok(false),
        () => Err(refused("it is a ZIP archive or a document, but no workbook. If there is one inside, unpack it.")),
    }
}

/// Many programs give such files the name of a workbook, since Excel opens them.
fn what_else(start: &[u8]) -> &'static str {
    let text = start.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(start).trim_ascii_start();
    match text {
        [] => "it is empty.",
        [b'<', ..] => "it is HTML or XML, and no workbook. Open it in a spreadsheet program, and save it as XLSX.",
        [0x1F, 0x8B, ..] => "it is compressed with gzip. Unpack it first.",
        [0xFF, 0xFE, ..] => "it is text, and no workbook. Read it with from_csv().",
        _ if text.iter().take(512).all(|&byte| byte >= b'\t') => {
            "it is text, and no workbook. Read it with from_csv()."
        }
        _ => "it is no XLSX, XLS or ODS workbook.",
    }
}
