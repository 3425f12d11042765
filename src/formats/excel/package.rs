//! XLSX and ODS are ZIP archives. calamine trusts them: it neither bounds a part by its declared size nor reads on to
//! its checksum. So all parts are unpacked once beforehand, which takes a small share of the time that parsing does.

use std::io::{self, BufRead, BufReader, Read, Seek};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::source::{ALWAYS_ALLOWED, damaged, encrypted, too_large};
use crate::values::Result;

/// What calamine keeps for each font, fill, border and cell format, and for each tag of the shared strings.
const STYLE_BYTES: u64 = 512;
const STRING_TAG_BYTES: u64 = 16;

pub fn check(archive: &mut ZipArchive<impl Read + Seek>, limit: u64) -> Result<()> {
    let mut declared = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        if part.encrypted() {
            return Err(encrypted());
        }
        declared = declared.saturating_add(part.size());
    }
    if declared > limit {
        return Err(too_large(limit));
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let (name, size) = (String::from_utf8_lossy(part.name_raw()).to_ascii_lowercase(), part.size());
        let mut bytes = BufReader::with_capacity(64 << 10, part.take(size.saturating_add(1)));
        let held = match name {
            name if name.ends_with("styles.xml") => styles_bytes(&mut bytes),
            name if name.ends_with("sharedstrings.xml") => {
                STRING_TAG_BYTES * count_tags(&mut bytes).map_err(damaged)?
            }
            _ => 0,
        };
        io::copy(&mut bytes, &mut io::sink()).map_err(damaged)?;
        if bytes.get_ref().limit() != 1 {
            return Err(damaged("a part is not of its declared size"));
        }
        if held > limit.max(4 * ALWAYS_ALLOWED) {
            return Err(too_large(limit));
        }
    }
    Ok(())
}

fn count_tags(mut xml: impl BufRead) -> io::Result<u64> {
    let mut tags = 0;
    while let bytes @ [_, ..] = xml.fill_buf()? {
        tags += memchr::memchr_iter(b'<', bytes).count() as u64;
        let length = bytes.len();
        xml.consume(length);
    }
    Ok(tags)
}

/// Each cell format gets a copy of its font's name and of its number format.
fn styles_bytes(xml: impl BufRead) -> u64 {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(xml), Vec::new());
    reader.config_mut().check_end_names = false;
    let (mut styles, mut longest) = (0_u64, 0);
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) => match tag.local_name().as_ref() {
                "xf" | "font" | "fill" | "border" => styles += 1,
                "styleSheet" | "ext" | "document-styles" => {}
                _ => longest = longest.max(tag.len() as u64),
            },
            Ok(Event::Eof) | Err(_) => return styles.saturating_mul(STYLE_BYTES + 2 * longest),
            Ok(_) => {}
        }
    }
}
