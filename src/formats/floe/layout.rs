//! The fixed parts of a file, as `Flow\Floe\Storage\Layout` and `BatchCodec` describe them.

pub const MAGIC: &[u8] = b"FLOE";
/// Version 3, and no codec.
pub const HEADER: &[u8] = b"FLOE\x03\x00";

pub const BATCH: u8 = 5;
pub const FOOTER: u8 = 6;
pub const FRAME_HEAD_BYTES: usize = 5;

/// What a buffer that is not compressed starts with.
pub const STORED: [u8; 8] = (-1_i64).to_le_bytes();

/// Where the buffers of a batch start: after three counts, a pair for each node and each buffer, and padding.
pub fn directory_bytes(nodes: usize, buffers: usize) -> usize {
    12 + 8 * (nodes + buffers) + 4
}

pub fn number_at(bytes: &[u8], start: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(start..)?.first_chunk()?) as usize)
}
