use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

/// `length` bytes from `start` on, with room for one more.
pub fn read_at(file: &File, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length + 1];
    bytes.pop();
    file.read_exact_at(&mut bytes, start).map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other("the file became shorter while it was being read"),
        _ => cause,
    })?;
    Ok(bytes)
}
