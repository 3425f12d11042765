//! What the reader and the sampler take.

/// The parser recurses, so deeper records go to PHP whatever the user's limit.
pub const DEEPEST: usize = 64;

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
