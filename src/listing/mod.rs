//! Reads directories for the listing, one level of the tree at a time. PHP matches and prunes between levels, so
//! globs and partition filters have one implementation, and a pruned directory is never entered.

use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{fs, io};

/// The names in a directory, in byte order. Links count as what they point to; broken ones are left out.
#[derive(Default)]
pub struct Entries {
    pub files: Vec<Vec<u8>>,
    pub directories: Vec<Vec<u8>>,
}

pub fn read_directory(directory: &Path) -> io::Result<Entries> {
    let mut entries = Entries::default();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let mut kind = entry.file_type()?;
        if kind.is_symlink() {
            let Ok(target) = fs::metadata(entry.path()) else { continue };
            kind = target.file_type();
        }
        let names = if kind.is_dir() { &mut entries.directories } else { &mut entries.files };
        names.push(entry.file_name().into_vec());
    }
    entries.files.sort_unstable();
    entries.directories.sort_unstable();
    Ok(entries)
}
