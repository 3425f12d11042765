use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use super::interface::{Entries, Kind, Store};

pub struct LocalDisk;

/// The top of a store is the empty path, so that its children get one slash.
pub fn on_disk(path: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(if path.is_empty() { b"/" } else { path }))
}

impl Store for LocalDisk {
    fn list(&self, directory: &[u8]) -> io::Result<Entries> {
        let mut entries = Entries::default();
        let found = match fs::read_dir(on_disk(directory)) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(entries),
            found => found?,
        };
        for entry in found {
            let entry = entry?;
            let is_directory = match entry.file_type() {
                Ok(kind) if !kind.is_symlink() => kind.is_dir(),
                _ => entry.path().is_dir(),
            };
            let names = if is_directory { &mut entries.directories } else { &mut entries.files };
            names.push(entry.file_name().into_vec());
        }
        entries.files.sort_unstable();
        entries.directories.sort_unstable();
        Ok(entries)
    }

    fn kind(&self, path: &[u8]) -> Option<Kind> {
        Some(match on_disk(path).metadata().ok()? {
            state if state.is_file() => Kind::File,
            state if state.is_dir() => Kind::Directory,
            _ => Kind::Other,
        })
    }

    fn head(&self, file: &[u8], length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        File::open(on_disk(file))?.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn is_link(&self, path: &[u8]) -> bool {
        on_disk(path).is_symlink()
    }

    fn resolve(&self, path: &[u8]) -> Option<Vec<u8>> {
        Some(on_disk(path).canonicalize().ok()?.into_os_string().into_vec())
    }
}
