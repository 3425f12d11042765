//! Adds up digests of 32 hex digits as four 32-bit lanes, each of which drops its carry.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;

use super::accumulator::{Accumulator, Input, Positions, States};
use crate::values::{BytesBuilder, Error, Result};

#[derive(Default)]
pub struct DigestSum(Vec<[u32; 4]>);

impl Accumulator for DigestSum {
    fn add(&mut self, input: &Input, groups: usize) -> Result<()> {
        self.0.resize(groups, [0; 4]);
        let (digests, mut are_hex) = (input.column().as_binary_view(), true);
        input.update(&mut self.0, |row, lanes| {
            let digest = str::from_utf8(digests.value(row)).ok().and_then(|hex| u128::from_str_radix(hex, 16).ok());
            are_hex &= digest.is_some();
            for (lane, shift) in lanes.iter_mut().zip([96, 64, 32, 0]) {
                *lane = lane.wrapping_add((digest.unwrap_or(0) >> shift) as u32);
            }
        });
        if are_hex { Ok(()) } else { Err(Error::internal("a digest is not hexadecimal")) }
    }

    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>> {
        Ok(Vec::from_iter(self.finish(groups)?))
    }

    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()> {
        self.add(&Input { values: Some(states.column()), ids, positions: Positions::From(0), few: None }, groups)
    }

    fn finish(mut self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>> {
        self.0.resize(groups, [0; 4]);
        let mut sums = BytesBuilder::with_capacity(groups);
        self.0.iter().for_each(|[a, b, c, d]| sums.push(format!("{a:08x}{b:08x}{c:08x}{d:08x}").as_bytes()));
        Ok(Some(sums.finish()))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}
