use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const FLUSH_BYTES: usize = 1 << 20;
const BUFFER_BYTES: usize = 256 << 10;

/// A file in a staging directory. It holds a descriptor only between a write and [`StagedFile::release`], so a
/// write can have more partitions than the process may open files.
pub struct StagedFile {
    path: PathBuf,
    open: Option<BufWriter<File>>,
    created: bool,
    written: usize,
    flushed: usize,
}

impl StagedFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, open: None, created: false, written: 0, flushed: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Also starts writing to the disk, so that the commit's sync finds little left to do.
    pub fn release(&mut self) -> io::Result<()> {
        let file = self.open.take().map(BufWriter::into_inner).transpose()?;
        #[cfg(target_os = "linux")]
        if let Some(file) = file.filter(|_| self.written - self.flushed >= FLUSH_BYTES) {
            let (from, length) = (self.flushed as _, (self.written - self.flushed) as _);
            // SAFETY: the descriptor is open. A failure shows again in the sync.
            unsafe {
                libc::sync_file_range(std::os::fd::AsRawFd::as_raw_fd(&file), from, length, libc::SYNC_FILE_RANGE_WRITE)
            };
            self.flushed = self.written;
        }
        Ok(())
    }
}

impl Write for StagedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.open {
            Some(file) => file,
            // A file that vanished must not start again without its beginning.
            closed => {
                let file = OpenOptions::new().append(true).create_new(!self.created).open(&self.path)?;
                closed.insert(BufWriter::with_capacity(BUFFER_BYTES, file))
            }
        };
        self.created = true;
        file.write(bytes).inspect(|count| self.written += count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.open.as_mut().map_or(Ok(()), Write::flush)
    }
}
