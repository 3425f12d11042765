use super::{FAR_COPY, LITERAL, NEAR_COPY};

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
    integers(packed, out).or_else(|| snap::raw::Decoder::new().decompress(packed, out).ok())
}

/// Also `None` once more than an eighth of the values are no such pairs.
pub(super) fn integers(packed: &[u8], out: &mut [u8]) -> Option<usize> {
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
