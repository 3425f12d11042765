use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file in a staging directory. It holds a descriptor only between a write and [`StagedFile::release`], so a
/// write can have more partitions than the process may open files.
pub struct StagedFile {
    path: PathBuf,
    open: Option<File>,
    created: bool,
}

impl StagedFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, open: None, created: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn release(&mut self) {
        self.open = None;
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.open {
            Some(file) => file,
            // A file that vanished must not start again without its beginning.
            closed => closed.insert(OpenOptions::new().append(true).create_new(!self.created).open(&self.path)?),
        };
        self.created = true;
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
