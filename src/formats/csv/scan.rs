//! Chooses the scanner.

use super::dialect::Dialect;
use super::index::Index;
use super::vector_scan::VectorLevel;
use super::{fallback_scan, vector_scan};

impl Index {
    pub fn scan(bytes: &[u8], dialect: Dialect) -> Self {
        assert!(u32::try_from(bytes.len()).is_ok(), "a CSV block is too large to index");
        vector_scan::scan(bytes, dialect, VectorLevel::best()).unwrap_or_else(|| fallback_scan::scan(bytes, dialect))
    }

    /// For bytes that others follow: a CR at the very end may be half of a CRLF, so it ends no record yet.
    pub fn scan_part(bytes: &[u8], dialect: Dialect) -> Self {
        Self::scan(bytes.strip_suffix(b"\r").unwrap_or(bytes), dialect)
    }
}
