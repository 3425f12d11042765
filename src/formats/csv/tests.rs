use std::io::Write;

use arrow_array::cast::AsArray;
use fastrand::Rng;

use super::dialect::Dialect;
use super::extractor::CsvExtractor;
use super::*;
use crate::formats::Origin;
use crate::formats::blocks::{Blocks, Decoded, Location, TextFormat};
use crate::formats::file_version::FileVersion;
use crate::values::{ByteString, Field};

const DIALECT: Dialect = Dialect { separator: b',', enclosure: b'"' };

fn noise(rng: &mut Rng, alphabet: &[u8], longest: usize) -> Vec<u8> {
    (0..rng.usize(..=longest)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect()
}

type Table = Vec<Vec<Vec<u8>>>;

/// Three columns, and their file from the `csv` crate's writer. No row is blank, as the two grammars differ there.
fn well_formed(rng: &mut Rng) -> (Table, Vec<u8>) {
    let ending = if rng.bool() { csv_core::Terminator::CRLF } else { csv_core::Terminator::Any(b'\n') };
    let mut writer = csv_core::WriterBuilder::new().terminator(ending).build();
    let rows: Table = (0..rng.usize(..40))
        .map(|row| vec![noise(rng, b"ab ,\"\n\r\xff", 30), row.to_string().into(), noise(rng, b"x,\n", 5)])
        .collect();
    let (mut bytes, mut length) = (vec![0; 100 * rows.len()], 0);
    for (position, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
        length += writer.field(cell, &mut bytes[length..]).2;
        let rest = &mut bytes[length..];
        length += if position < 2 { writer.delimiter(rest) } else { writer.terminator(rest) }.1;
    }
    bytes.truncate(length);
    (rows, bytes)
}

#[test]
fn every_vector_level_agrees_with_the_fallback_scan_or_declines() {
    let mut rng = Rng::with_seed(1);
    let mut declined = 0;
    for round in 0..6000 {
        let is_regular = round % 2 == 0;
        let mut bytes = if is_regular { well_formed(&mut rng).1 } else { noise(&mut rng, b"aaaa ,,\"\n\r", 150) };
        bytes.truncate(rng.usize(..=bytes.len()));
        for level in VectorLevel::supported() {
            match vector_scan::scan(&bytes, DIALECT, level) {
                Some(index) => assert_eq!(index, fallback_scan::scan(&bytes, DIALECT), "{}", bytes.escape_ascii()),
                None if is_regular => panic!("{level:?} declined {}", bytes.escape_ascii()),
                None => declined += 1,
            }
        }
    }
    assert!(declined > 0);
}

#[test]
fn the_fallback_keeps_our_grammar_where_the_crate_has_another() {
    let long = format!("{},b\n", "5\"".repeat(2000));
    let cases: [(&str, &[u32], bool); 9] = [
        ("5\" disk,b\n", &[0, 8, 10], false),
        ("\r\n\n  \na,\n", &[0, 1, 2, 3, 6, 8, 9], false),
        (" \"a,\"\"\" ,b\n", &[0, 9, 11], false),
        ("\u{feff}\"a,b\"\n", &[0, 6, 9], false),
        ("\"a\"b,c\n", &[0, 5, 7], true),
        ("\"a\" \"b,c\"\n", &[0, 7, 10], true),
        ("\"a\"b\"\"\n", &[0, 7], true),
        ("a\n\"b\"c,\"d\n", &[0, 2, 7], false),
        (&long, &[0, 4001, 4003], false),
    ];
    for (text, starts, malformed) in cases {
        let index = fallback_scan::scan(text.as_bytes(), DIALECT);
        assert_eq!((&index.starts[..], index.malformed), (starts, malformed), "{text:?}");
    }
}

#[test]
fn blocks_of_any_size_give_the_rows_that_the_csv_crate_wrote() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let (expected, bytes) = well_formed(&mut rng);
        let mut saved = tempfile::NamedTempFile::new().unwrap();
        saved.write_all(&bytes).unwrap();
        let path = Some(ByteString(saved.path().as_os_str().as_encoded_bytes().to_vec()));
        let version = Some(FileVersion::of_state(&saved.path().metadata().unwrap()));
        let mut blocks = Blocks::open(Location { path, version, body: 0..bytes.len() as u64 }).unwrap();
        let table = index::Table {
            dialect: DIALECT,
            width: 3,
            header_line: None,
            is_padded: false,
            blank_is_null: false,
            quoted_empty: index::QuotedEmpty::Null,
        };
        let file = extractor::CsvFile { table, columns: (0..3).map(Origin::Body).collect(), spellings: vec![] };
        let field: Field =
            serde_json::from_str(r#"{"name": "", "type": {"kind": "string"}, "nullable": false}"#).unwrap();
        let reader = CsvExtractor { fields: vec![field; 3], ..Default::default() };

        let mut rows = Table::new();
        while !blocks.is_done() {
            let decoded = reader.decode(&file, blocks.next_on_disk(rng.usize(1..300))).unwrap();
            let Decoded::Rows(batch) = decoded else { panic!("declined {}", bytes.escape_ascii()) };
            let cells = |row| batch.columns.iter().map(|column| column.as_binary_view().value(row).to_vec()).collect();
            rows.extend((0..batch.rows).map(cells));
        }

        assert_eq!(rows, expected);
    }
}
