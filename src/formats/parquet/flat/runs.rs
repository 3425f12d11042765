//! Parquet's mix of repeated and bit-packed runs, in which it stores levels and dictionary codes.

use arrow_buffer::BooleanBufferBuilder;
use bytes::Bytes;

use crate::formats::parquet::thrift::Thrift;

/// Packed values come in groups of this many, which take a whole number of bytes.
const GROUP: usize = 8;

pub struct Runs {
    bytes: Bytes,
    /// Bits for each value, at most 32.
    width: usize,
    next_run: usize,
    run: Run,
    left: usize,
}

#[derive(Clone, Copy)]
enum Run {
    Repeated(u32),
    /// The byte where it starts, and how many of its values are behind us.
    Packed(usize, usize),
}

impl Runs {
    pub fn new(bytes: Bytes, width: usize) -> Option<Self> {
        (width <= 32).then_some(Self { bytes, width, next_run: 0, run: Run::Repeated(0), left: 0 })
    }

    pub fn skip(&mut self, mut count: usize) -> Option<()> {
        while count > 0 {
            count -= self.take(count)?.1;
        }
        Some(())
    }

    /// For a width of one.
    pub fn read_bits(&mut self, mut count: usize, out: &mut BooleanBufferBuilder) -> Option<()> {
        while count > 0 {
            let (run, length) = self.take(count)?;
            match run {
                Run::Repeated(level @ ..=1) => out.append_n(length, level == 1),
                Run::Repeated(_) => return None,
                Run::Packed(start, done) => out.append_packed_range(done..done + length, &self.bytes[start..]),
            }
            count -= length;
        }
        Some(())
    }

    pub fn read(&mut self, count: usize, out: &mut Vec<u32>) -> Option<()> {
        let (mut filled, end) = (out.len(), out.len() + count);
        // A last group is unpacked whole.
        out.resize(end + GROUP, 0);
        while filled < end {
            let (run, length) = self.take(end - filled)?;
            match run {
                Run::Repeated(value) => out[filled..filled + length].fill(value),
                Run::Packed(start, done) => {
                    let (bytes, ahead) = (&self.bytes[start + done / GROUP * self.width..], done % GROUP);
                    if ahead == 0 {
                        UNPACK[self.width - 1](bytes, &mut out[filled..][..length.next_multiple_of(GROUP)]);
                    } else {
                        let mut values = vec![0; (ahead + length).next_multiple_of(GROUP)];
                        UNPACK[self.width - 1](bytes, &mut values);
                        out[filled..filled + length].copy_from_slice(&values[ahead..ahead + length]);
                    }
                }
            }
            filled += length;
        }
        out.truncate(end);
        Some(())
    }

    /// Up to `most` values of one run.
    #[inline]
    fn take(&mut self, most: usize) -> Option<(Run, usize)> {
        if self.left == 0 {
            self.start_run()?;
        }
        let (run, length) = (self.run, self.left.min(most));
        self.left -= length;
        if let Run::Packed(_, done) = &mut self.run {
            *done += length;
        }
        Some((run, length))
    }

    #[inline]
    fn start_run(&mut self) -> Option<()> {
        let mut input = Thrift(self.bytes.get(self.next_run..)?);
        let header = u32::try_from(input.unsigned()?).ok()? as usize;
        let (start, count) = (self.bytes.len() - input.0.len(), header / 2);
        (self.run, self.left, self.next_run) = match (header % 2 == 1, self.width) {
            (true, 0) => (Run::Repeated(0), count * GROUP, start),
            (true, width) if count * width <= input.0.len() => {
                (Run::Packed(start, 0), count * GROUP, start + count * width)
            }
            // Some writers leave out the padding of the last run.
            (true, width) => (Run::Packed(start, 0), input.0.len() * 8 / width, self.bytes.len()),
            (false, width) => {
                let value = input.0.get(..width.div_ceil(8))?;
                let number = value.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
                (Run::Repeated(number), count, start + value.len())
            }
        };
        (self.left > 0).then_some(())
    }
}

macro_rules! for_widths {
    ($($width:literal)*) => { [$(unpack::<$width>),*] };
}

type Unpack = fn(&[u8], &mut [u32]);

/// With the width known, every shift is a constant.
const UNPACK: [Unpack; 32] =
    for_widths!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

fn unpack<const WIDTH: usize>(bytes: &[u8], out: &mut [u32]) {
    // The widest group, and the word that is loaded for its last value.
    const REACH: usize = 32 + 8;
    let group = |bytes: &[u8; REACH]| {
        std::array::from_fn(|value| {
            let word = bytes[value * WIDTH / 8..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word));
            (word >> (value * WIDTH % 8) & ((1 << WIDTH) - 1)) as u32
        })
    };
    for (number, values) in out.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        let rest = &bytes[number * WIDTH..];
        *values = match rest.first_chunk() {
            Some(bytes) => group(bytes),
            None => {
                let mut padded = [0; REACH];
                padded[..rest.len()].copy_from_slice(rest);
                group(&padded)
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_reads_and_skips_give_the_values_that_were_packed() {
        let mut rng = fastrand::Rng::with_seed(9);
        for width in 1..=32 {
            let (mut bytes, mut values) = (Vec::new(), Vec::new());
            for _ in 0..30 {
                let (count, most) = (rng.usize(1..20), u32::MAX >> (32 - width));
                if rng.bool() {
                    let value = rng.u32(..=most);
                    bytes.push(2 * count as u8);
                    bytes.extend(&value.to_le_bytes()[..usize::div_ceil(width, 8)]);
                    values.extend(std::iter::repeat_n(value, count));
                } else {
                    let run: Vec<_> = (0..count * GROUP).map(|_| rng.u32(..=most)).collect();
                    let bit = |at: usize| (run[at / width] >> (at % width) & 1) as u8;
                    bytes.push(2 * count as u8 + 1);
                    bytes.extend((0..count * width).map(|byte| (0..8).map(|at| bit(8 * byte + at) << at).sum::<u8>()));
                    values.extend(run);
                }
            }
            let (mut runs, mut rest) = (Runs::new(bytes.into(), width).unwrap(), &values[..]);
            while !rest.is_empty() {
                let (expected, mut read) = (rest.split_off(..rng.usize(..=rest.len().min(70))).unwrap(), vec![]);
                if rng.bool() {
                    runs.read(expected.len(), &mut read).unwrap();
                    assert_eq!(read, expected);
                } else {
                    runs.skip(expected.len()).unwrap();
                }
            }
            assert!(runs.skip(1).is_none());
        }
    }
}
