//! A quantile of spilled values. Each pass counts those that may still be the one in bins, and keeps the bin that holds it.

use arrow_array::ArrayRef;
use arrow_array::cast::AsArray;

use super::quantile::{Fraction, Neighbours, Place, Ranked};
use crate::memory::Spilled;
use crate::values::Result;

const BIN_BITS: u32 = 12;

#[derive(Clone, Copy, Default)]
struct Bin<Value> {
    count: usize,
    /// The least and the greatest value, each after its key.
    least: (u128, Value),
    most: (u128, Value),
}

/// Each piece is one column without nulls. `None` if the result does not fit its type.
pub fn quantile<T: Ranked>(pieces: &[Spilled], fraction: Fraction, scale: i8) -> Result<Option<ArrayRef>> {
    let place = fraction.place(pieces.iter().map(|piece| piece.rows).sum());
    let neighbours = place.map(|place| neighbours::<T>(pieces, place)).transpose()?;
    Ok(T::interpolated([neighbours].into_iter(), fraction, scale))
}

fn neighbours<T: Ranked>(pieces: &[Spilled], place: Place) -> Result<Neighbours<T::Native>> {
    // `below` of the values from `from` to `to` come before the lower neighbour, and `next` follows them all.
    let (mut from, mut to, mut below, mut next) = (0, u128::MAX, place.low, None);
    loop {
        let mut bins = bins::<T>(pieces, from, to)?.into_iter().filter(|bin| bin.count > 0);
        let bin = loop {
            let bin = bins.next().expect("the place is among the values");
            let Some(rest) = below.checked_sub(bin.count) else { break bin };
            below = rest;
        };
        (from, to, next) = (bin.least.0, bin.most.0, bins.next().map(|bin| bin.least.1).or(next));
        if from == to {
            let high = next.filter(|_| place.beyond > 0 && below + 1 == bin.count);
            return Ok(([bin.least.1, high.unwrap_or(bin.least.1)], place.beyond));
        }
    }
}

fn bins<T: Ranked>(pieces: &[Spilled], from: u128, to: u128) -> Result<Vec<Bin<T::Native>>> {
    let shift = ((to - from).ilog2() + 1).saturating_sub(BIN_BITS);
    let mut bins = vec![Bin::default(); 1 << BIN_BITS];
    for piece in pieces {
        let batch = piece.read()?;
        let keyed = batch.columns[0].as_primitive::<T>().values().iter().map(|&value| (T::key(value), value));
        for (key, value) in keyed.filter(|(key, _)| (from..=to).contains(key)) {
            let bin = &mut bins[((key - from) >> shift) as usize];
            if bin.count == 0 || key < bin.least.0 {
                bin.least = (key, value);
            }
            if bin.count == 0 || key > bin.most.0 {
                bin.most = (key, value);
            }
            bin.count += 1;
        }
    }
    Ok(bins)
}
