//! XLSX and ODS are ZIP archives. All parts are unpacked once beforehand, so that no row comes from one that is damaged
//! or larger than it says. That takes a small share of the time that parsing does.

use std::io::{self, BufReader, Read, Seek};

use zip::ZipArchive;

use super::source::{damaged, encrypted, too_large};
use crate::values::Result;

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
        let size = part.size();
        let mut bytes = BufReader::with_capacity(64 << 10, part.take(size.saturating_add(1)));
        if io::copy(&mut bytes, &mut io::sink()).map_err(damaged)? != size {
            return Err(damaged("a part is not of its declared size"));
        }
    }
    Ok(())
}
