use std::io;

use super::NEAR_COPY;

/// Both ways are tried on so much of the end of a page.
const SAMPLE_BYTES: usize = 4 << 10;

/// For each count of low bytes: the literal's tag with the copy of the rest, and a mask for the bytes between them.
static PAIRS: [(u64, u64); 5] = {
    let (mut pairs, mut low) = ([(0, 0); 5], 1);
    while low < 5 {
        let copy = (NEAR_COPY | (4 - low) << 2 | 8 << 8) as u64;
        pairs[low] = ((low as u64 - 1) << 2 | copy << (8 * low + 8), ((1 << (8 * low)) - 1) << 8);
        low += 1;
    }
    pairs
};

pub struct Encoder {
    any: snap::raw::Encoder,
    room: Vec<u8>,
}

impl Default for Encoder {
    fn default() -> Self {
        Self { any: snap::raw::Encoder::new(), room: vec![] }
    }
}

impl Encoder {
    pub fn pack(&mut self, page: &[u8]) -> io::Result<Vec<u8>> {
        let Self { any, room } = self;
        room.resize(room.len().max(snap::raw::max_compress_len(page.len())), 0);
        let has_integers = page.len() >= 8 * SAMPLE_BYTES && {
            let sample = &page[page.len() - SAMPLE_BYTES..];
            let length = integers(sample, room);
            length < SAMPLE_BYTES / 10 * 9 && length < any.compress(sample, room)? / 16 * 17
        };
        let length = if has_integers { integers(page, room) } else { any.compress(page, room)? };
        Ok(room[..length].to_vec())
    }
}

/// Takes the high bytes of each value from the one before.
fn integers(page: &[u8], out: &mut [u8]) -> usize {
    let (mut length, mut written) = (page.len(), 0);
    while length > 0 {
        out[written] = length as u8 & 0x7f | u8::from(length > 0x7f) << 7;
        (length, written) = (length >> 7, written + 1);
    }
    // The values end with the page. Levels may stand before them.
    let (head, values) = page.as_rchunks::<8>();
    written += literal(&page[..head.len() + 8], &mut out[written..]);

    for pair in values.windows(2) {
        let value = u64::from_le_bytes(pair[1]);
        let Ok(difference) = u32::try_from(value ^ u64::from_le_bytes(pair[0])) else {
            written += literal(&pair[1], &mut out[written..]);
            continue;
        };
        let low = 1 + [0xff, 0xffff, 0xff_ffff].iter().filter(|&&most| difference > most).count();
        let (tags, mask) = PAIRS[low];
        out[written..][..8].copy_from_slice(&(tags | value << 8 & mask).to_le_bytes());
        written += low + 3;
    }
    written
}

/// For up to 60 bytes.
fn literal(bytes: &[u8], out: &mut [u8]) -> usize {
    out[0] = (bytes.len() as u8 - 1) << 2;
    out[1..=bytes.len()].copy_from_slice(bytes);
    1 + bytes.len()
}
