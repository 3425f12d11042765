use csv_core::{ReadRecordResult, Reader};
use fastrand::Rng;

use super::measure::{compare, rows};
use crate::formats::csv::{Dialect, Index};

const BLOCK_ROWS: usize = 8192;

pub fn run() {
    scan("CSV scanner, `csv-core`", "no quotes", "", "floppy disk");
    scan("CSV scanner, `csv-core`", "all cells quoted", "\"", "floppy, \"\"HD\"\"");
    // No stand-in: this is the crate, with our grammar around it.
    scan("CSV fallback, `csv-core`", "a stray quote in each row", "", "5\" disk");
}

fn scan(part: &str, job: &str, quote: &str, product: &str) {
    let mut rng = Rng::with_seed(1);
    let mut row = |_| {
        let (id, price, day) = (rng.u32(..), rng.u32(..100_000), rng.u8(10..29));
        let cells = [id.to_string(), format!("2024-01-{day}"), product.into(), format!("{price}.99"), "shipped".into()];
        cells.map(|cell| format!("{quote}{cell}{quote}")).join(",") + "\n"
    };
    let blocks: Vec<String> =
        (0..rows().div_ceil(BLOCK_ROWS)).map(|_| (0..BLOCK_ROWS).map(&mut row).collect()).collect();

    let dialect = Dialect { separator: b',', enclosure: b'"' };
    let ours = |block: &String| Index::scan(block.as_bytes(), dialect).starts.len() - 1;
    let library = |block: &String| {
        let (mut reader, mut rest, mut fields) = (Reader::new(), block.as_bytes(), 0);
        let (mut copy, mut ends) = ([0; 1024], [0; 16]);
        while let (ReadRecordResult::Record, read, _, count) = reader.read_record(rest, &mut copy, &mut ends) {
            (rest, fields) = (&rest[read..], fields + count);
        }
        fields
    };
    compare(part, job, || blocks.iter().map(ours).sum::<usize>(), || blocks.iter().map(library).sum());
}
