//! Snappy, with a shortcut for pages of 8-byte integers. There nearly every value is a literal of its few low bytes and
//! a copy of the high ones. The crate takes those as two elements, each of which waits for the one before; here they
//! are one step. All other pages are left to the crate.

use std::io;

/// The low bits of a tag. The two kinds of copy are also the counts of the bytes that follow their tags.
const LITERAL: usize = 0;
const NEAR_COPY: usize = 1;
const FAR_COPY: usize = 2;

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
            let length = pack_integers(sample, room);
            length < SAMPLE_BYTES / 10 * 9 && length < any.compress(sample, room)? / 16 * 17
        };
        let length = if has_integers { pack_integers(page, room) } else { any.compress(page, room)? };
        Ok(room[..length].to_vec())
    }
}

/// Takes the high bytes of each value from the one before.
fn pack_integers(page: &[u8], out: &mut [u8]) -> usize {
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

/// A step reads and writes eight bytes, and must leave one.
const REACH: usize = 9;

/// For the tag of a copy: its length, above that its part of the offset, and above that a mask for the bytes with the
/// rest. Other tags have no offset.
static COPIES: [u32; 256] = {
    let (mut copies, mut tag) = ([0; 256], 0);
    while tag < 256 {
        copies[tag] = match tag & 3 {
            NEAR_COPY => (4 + (tag >> 2 & 7)) | tag >> 5 << 8 | 0xff << 16,
            FAR_COPY => (1 + (tag >> 2)) | 0xffff << 16,
            _ => 0,
        } as u32;
        tag += 1;
    }
    copies
};

/// One literal byte, which is left out here, and then seven from the value before: most of a rising key.
const NEXT_IN_RUN: u32 = u32::from_le_bytes([0, 0, 3 << 2 | NEAR_COPY as u8, 8]);

/// How many bytes of `out` it fills. `None` if the bytes are damaged.
pub fn unpack(packed: &[u8], out: &mut [u8]) -> Option<usize> {
    unpack_integers(packed, out).or_else(|| snap::raw::Decoder::new().decompress(packed, out).ok())
}

/// Also `None` once more than an eighth of the values are no such pairs.
fn unpack_integers(packed: &[u8], out: &mut [u8]) -> Option<usize> {
    (snap::raw::decompress_len(packed).ok()? == out.len()).then_some(())?;
    let (mut read, mut written) = (packed.iter().position(|byte| byte >> 7 == 0)? + 1, 0);
    let (mut in_pairs, mut others) = (0, 0);
    while read < packed.len() && others < 64 + in_pairs / 64 {
        let before = written;
        (read, written) = pairs(packed, out, read, written);
        (in_pairs, others) = (in_pairs + written - before, others + 1);
        (read, written) = element(packed, out, read, written)?;
    }
    (read == packed.len() && written == out.len()).then_some(written)
}

/// Goes on while a literal of up to four bytes and the copy after it make up to eight. It leaves the last element.
fn pairs(packed: &[u8], out: &mut [u8], mut read: usize, mut written: usize) -> (usize, usize) {
    let word_at = |bytes: &[u8], at: usize| u64::from_le_bytes(bytes[at..][..8].try_into().expect("it has 8 bytes"));
    while read + REACH <= packed.len() && written + REACH <= out.len() {
        let word = word_at(packed, read);
        if word as u32 & !0xff00 == NEXT_IN_RUN && written >= 8 {
            let high = word_at(out, written - 8) & !0xff;
            let values = out[written..].as_chunks_mut().0;
            for (pair, value) in packed[read..packed.len() - 1].as_chunks().0.iter().zip(values) {
                if u32::from_le_bytes(*pair) & !0xff00 != NEXT_IN_RUN {
                    break;
                }
                *value = (high | u64::from(pair[1])).to_le_bytes();
                (read, written) = (read + 4, written + 8);
            }
            continue;
        }
        let tag = usize::from(word as u8);
        if tag & !0b1100 != LITERAL {
            break;
        }
        let (literal, copy) = (tag / 4 + 1, (word >> (2 * tag + 16)) as u32);
        let entry = COPIES[usize::from(copy as u8)];
        let (length, offset) = (usize::from(entry as u8), (entry & 0x700 | copy >> 8 & entry >> 16) as usize);
        if literal + length > 8 || offset < 8 || offset > written {
            break;
        }
        let high = u64::MAX << (8 * literal);
        let value = word_at(out, written - offset) & high | word >> 8 & !high;
        out[written..][..8].copy_from_slice(&value.to_le_bytes());
        (read, written) = (read + literal + 2 + (copy & 3) as usize, written + literal + length);
    }
    (read, written)
}

fn element(packed: &[u8], out: &mut [u8], read: usize, written: usize) -> Option<(usize, usize)> {
    let tag = usize::from(*packed.get(read)?);
    let number = |bytes: usize| {
        Some(packed.get(read + 1..read + 1 + bytes)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (bytes, length, offset) = match tag & 3 {
        LITERAL => {
            let bytes = (tag >> 2).saturating_sub(59);
            let (start, length) = (read + 1 + bytes, 1 + if bytes == 0 { tag >> 2 } else { number(bytes)? });
            out.get_mut(written..written + length)?.copy_from_slice(packed.get(start..start + length)?);
            return Some((start + length, written + length));
        }
        NEAR_COPY => (1, 4 + (tag >> 2 & 7), tag >> 5 << 8 | number(1)?),
        FAR_COPY => (2, 1 + (tag >> 2), number(2)?),
        _ => return None,
    };
    let range = out.get_mut(written.checked_sub(offset).filter(|_| offset > 0)?..written + length)?;
    // A copy may reach into its own output, and then repeats it.
    let mut filled = offset;
    while filled < range.len() {
        let step = filled.min(range.len() - filled);
        range.copy_within(..step, filled);
        filled += step;
    }
    Some((read + 1 + bytes, written + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(rng: &mut fastrand::Rng) -> Vec<u8> {
        let (spread, step, oddity) = (1 << rng.u32(..40), rng.u64(..3) * rng.u64(..500), rng.u32(2..2000));
        let mut page: Vec<u8> = (0..rng.usize(..20)).map(|_| rng.u8(..)).collect();
        for row in 0..rng.u64(..12_000) {
            page.extend(
                if rng.u32(..oddity) == 0 { rng.u64(..) } else { row * step + rng.u64(..spread) }.to_le_bytes(),
            );
        }
        page
    }

    #[test]
    fn either_side_reads_what_the_crate_does() {
        let (mut rng, mut packed_here, mut unpacked_here) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..150 {
            let page = page(&mut rng);
            let by_crate = snap::raw::Encoder::new().compress_vec(&page).unwrap();
            let ours = Encoder::default().pack(&page).unwrap();
            assert_eq!(snap::raw::Decoder::new().decompress_vec(&ours).unwrap(), page);
            assert!(ours.len() <= by_crate.len() * 5 / 4, "{} bytes against {}", ours.len(), by_crate.len());
            packed_here += usize::from(ours != by_crate);
            for packed in [ours, by_crate] {
                let mut out = vec![0; page.len()];
                unpacked_here += usize::from(unpack_integers(&packed, &mut out).is_some());
                assert_eq!((unpack(&packed, &mut out), out), (Some(page.len()), page.clone()));
            }
        }
        assert!(packed_here > 20 && unpacked_here > 40, "{packed_here} packed and {unpacked_here} unpacked");
    }

    #[test]
    fn damaged_bytes_give_what_the_crate_makes_of_them() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..40 {
            let page = page(&mut rng);
            let packed = Encoder::default().pack(&page).unwrap();
            for _ in 0..20 {
                let mut damaged = packed.clone();
                damaged[rng.usize(..packed.len())] = rng.u8(..);
                damaged.truncate(packed.len() - usize::from(rng.u8(..8) == 0));
                let (mut ours, mut theirs) = (vec![0; page.len()], vec![0; page.len()]);
                let expected = snap::raw::Decoder::new().decompress(&damaged, &mut theirs).ok();
                assert_eq!(unpack(&damaged, &mut ours), expected);
                assert!(expected.is_none() || ours == theirs);
            }
        }
    }
}
