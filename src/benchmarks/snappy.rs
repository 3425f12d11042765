use fastrand::Rng;

use super::measure::{compare, rows};
use crate::formats::snappy::{Encoder, unpack};

const PART: &str = "Snappy, `snap`";
const PAGE_ROWS: usize = 20_000;

pub fn run() {
    let mut rng = Rng::with_seed(1);
    let rising = pages(|row| row as u64);
    let times = pages(|row| 1_700_000_000_000_000 + row as u64 * 5_000_000 + rng.u64(..5_000_000));
    for (job, pages) in [("pack rising keys", &rising), ("pack times", &times)] {
        let ours = |page: &Vec<u8>| Encoder::default().pack(page).unwrap();
        let library = |page: &Vec<u8>| snap::raw::Encoder::new().compress_vec(page).unwrap();
        let length = |packed: Vec<u8>| snap::raw::decompress_len(&packed).unwrap();
        let total = |pack: &dyn Fn(&Vec<u8>) -> Vec<u8>| pages.iter().map(pack).map(length).sum::<usize>();
        compare(PART, job, || total(&ours), || total(&library));
    }
    for (job, pages) in [("unpack rising keys", rising), ("unpack random keys", pages(|_| rng.u64(..200_000)))] {
        let packed: Vec<_> = pages.iter().map(|page| snap::raw::Encoder::new().compress_vec(page).unwrap()).collect();
        let total = |unpack: fn(&[u8], &mut [u8]) -> Option<usize>| {
            let mut out = vec![0; 8 * PAGE_ROWS];
            packed.iter().map(|page| unpack(page, &mut out).unwrap() + usize::from(out[800])).sum::<usize>()
        };
        compare(
            PART,
            job,
            || total(unpack),
            || total(|page, out| snap::raw::Decoder::new().decompress(page, out).ok()),
        );
    }
}

fn pages(mut value: impl FnMut(usize) -> u64) -> Vec<Vec<u8>> {
    let page = |from: usize| (from..from + PAGE_ROWS).flat_map(|row| value(row).to_le_bytes()).collect();
    (0..rows()).step_by(PAGE_ROWS).map(page).collect()
}
