//! The standard library's map is `hashbrown`. It gets `foldhash`, and borrows long keys where ours copies them.

use std::hash::Hash;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, BinaryViewArray, Int64Array};
use fastrand::Rng;
use foldhash::HashMap;

use super::measure::{compare, rows};
use crate::hashing::Grouper;

const BATCH_ROWS: usize = 16_384;

pub fn run() {
    for (groups, how_many) in [(1000, "1,000"), (rows() as i64, "many")] {
        let mut rng = Rng::with_seed(1);
        let keys: Vec<i64> = (0..rows()).map(|_| rng.i64(0..groups)).collect();
        let batches =
            |columns: &dyn Fn(&[i64]) -> Vec<ArrayRef>| keys.chunks(BATCH_ROWS).map(columns).collect::<Vec<_>>();
        let job = |kind: &str| format!("{how_many} {kind}");

        // Far apart, or they would index an array.
        let sparse = batches(&|keys| vec![integers(keys, |key| key * 1_000_003)]);
        group(&job("integers"), &sparse, |batch| values(&batch[0]));
        let short = batches(&|keys| vec![strings(keys, "k")]);
        group(&job("short strings"), &short, |batch| batch[0].as_binary_view().views().iter().copied());
        let long = batches(&|keys| vec![strings(keys, "customer@example.com/")]);
        group(&job("long strings"), &long, |batch| {
            (0..batch[0].len()).map({
                let strings = batch[0].as_binary_view();
                move |row| strings.value(row)
            })
        });
        let pairs = batches(&|keys| vec![integers(keys, |key| key / 10 * 1_000_003), integers(keys, |key| key % 10)]);
        group(&job("pairs of integers"), &pairs, |batch| values(&batch[0]).zip(values(&batch[1])));
    }
}

fn integers(keys: &[i64], value: fn(i64) -> i64) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(keys.iter().copied().map(value)))
}

fn strings(keys: &[i64], prefix: &str) -> ArrayRef {
    Arc::new(BinaryViewArray::from_iter_values(keys.iter().map(|key| format!("{prefix}{key}"))))
}

fn values(integers: &ArrayRef) -> impl Iterator<Item = i64> {
    integers.as_primitive::<Int64Type>().values().iter().copied()
}

fn group<'a, Keys: Iterator<Item: Hash + Eq>>(
    job: &str,
    batches: &'a [Vec<ArrayRef>],
    keys: impl Fn(&'a [ArrayRef]) -> Keys,
) {
    let sum = |ids: Vec<u32>| ids.into_iter().map(u64::from).sum::<u64>();
    let ours = || {
        let mut grouper = Grouper::default();
        batches.iter().map(|batch| sum(grouper.assign(batch, batch[0].len()).unwrap().ids)).sum::<u64>()
    };
    let library = || {
        let mut ids = HashMap::default();
        let mut id = |key| {
            let next = ids.len() as u32;
            *ids.entry(key).or_insert(next)
        };
        batches.iter().map(|batch| sum(keys(batch).map(&mut id).collect())).sum()
    };
    compare("Hash tables, `hashbrown`", job, ours, library);
}
