use std::io;

/// The names in a directory, in byte order. A link counts as what it points to, and as a file if that is missing.
#[derive(Default)]
pub struct Entries {
    pub files: Vec<Vec<u8>>,
    pub directories: Vec<Vec<u8>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Directory,
    /// Such as a pipe.
    Other,
}

pub trait Store: Send + Sync {
    /// A directory that is gone is empty.
    fn list(&self, directory: &[u8]) -> io::Result<Entries>;

    /// `None` if nothing is there.
    fn kind(&self, path: &[u8]) -> Option<Kind>;

    /// The first bytes of a file, and fewer than `length` only if it has no more.
    fn head(&self, file: &[u8], length: usize) -> io::Result<Vec<u8>>;

    fn is_link(&self, path: &[u8]) -> bool;

    /// The path with no links in it.
    fn resolve(&self, path: &[u8]) -> Option<Vec<u8>>;
}
