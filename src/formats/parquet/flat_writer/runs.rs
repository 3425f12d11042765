//! Parquet's mix of repeated and bit-packed runs, for levels and dictionary codes.

use arrow_buffer::BooleanBuffer;

/// Eight codes then fit one integer.
pub const MOST_BITS: usize = 16;

/// Says which rows have a value; `count` do.
pub fn write_levels(present: &BooleanBuffer, count: usize, page: &mut Vec<u8>) {
    let start = page.len();
    page.extend([0; 4]);
    if count == 0 || count == present.len() {
        write_repeated(u16::from(count > 0), present.len(), 1, page);
    } else {
        let groups = present.len().div_ceil(8);
        write_header(groups << 1 | 1, page);
        page.extend(present.bit_chunks().iter_padded().flat_map(u64::to_le_bytes).take(groups));
    }
    let length = (page.len() - start - 4) as u32;
    page[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

pub fn write_runs(codes: &[u16], bits: usize, page: &mut Vec<u8>) {
    let (groups, _) = codes.as_chunks::<8>();
    // A shorter repeat would not pay for its header and that of the packed run after it.
    let fewest_groups = 4_usize.div_ceil(bits);
    let (mut written, mut group) = (0, 0);
    while group < groups.len() {
        let same = [groups[group][0]; 8];
        let repeats = groups[group..].iter().take_while(|&&codes| codes == same).count();
        if repeats >= fewest_groups {
            write_packed(&codes[written..8 * group], bits, page);
            write_repeated(same[0], 8 * repeats, bits, page);
            written = 8 * (group + repeats);
        }
        group += repeats.max(1);
    }
    write_packed(&codes[written..], bits, page);
}

fn write_repeated(code: u16, count: usize, bits: usize, page: &mut Vec<u8>) {
    write_header(count << 1, page);
    page.extend_from_slice(&code.to_le_bytes()[..bits.div_ceil(8)]);
}

/// Only the last run of a page may end inside a group of eight.
fn write_packed(codes: &[u16], bits: usize, page: &mut Vec<u8>) {
    if codes.is_empty() {
        return;
    }
    write_header(codes.len().div_ceil(8) << 1 | 1, page);
    let ((groups, rest), mut last) = (codes.as_chunks::<8>(), [0; 8]);
    last[..rest.len()].copy_from_slice(rest);
    let pack = |four: &[u16]| u128::from(four.iter().rfold(0, |packed, &code| packed << bits | u64::from(code)));
    for group in groups.iter().chain((!rest.is_empty()).then_some(&last)) {
        let end = page.len() + bits;
        page.extend_from_slice(&(pack(&group[..4]) | pack(&group[4..]) << (4 * bits)).to_le_bytes());
        page.truncate(end);
    }
}

fn write_header(mut header: usize, page: &mut Vec<u8>) {
    while header >= 0x80 {
        page.push(header as u8 | 0x80);
        header >>= 7;
    }
    page.push(header as u8);
}
