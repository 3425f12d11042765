//! Both sides use Snappy, dictionaries and pages of the same size. Both readers get the file that the crate wrote.
//! Text is declared binary, so that neither side checks it for UTF-8.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BinaryViewArray, BooleanArray, Float64Array, Int64Array, RecordBatch};
use fastrand::Rng;
use parquet::arrow::arrow_reader::{ArrowPredicateFn, ParquetRecordBatchReaderBuilder, RowFilter};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use serde_json::{Value, json};

use super::measure::{compare, rows};
use crate::formats::file_version::FileVersion;
use crate::formats::reader::{Reader, Slice};
use crate::formats::writer::Writer;
use crate::formats::{FormatOptions, StagedFile};
use crate::values::{Batch, ByteString, Field, Type, from_value};

const BATCH_ROWS: usize = 16_384;
const GROUP_BATCHES: usize = 32;
const PAGE_ROWS: usize = 20_000;
const COLUMNS: [(&str, Type); 5] = [
    ("country", Type::Binary),
    ("id", Type::Integer),
    ("quantity", Type::Integer),
    ("price", Type::Float),
    ("note", Type::Binary),
];

pub fn run() {
    let mut rng = Rng::with_seed(1);
    let batches: Vec<_> = (0..rows().div_ceil(BATCH_ROWS)).map(|number| orders(number, &mut rng)).collect();
    let records: Vec<_> = batches.iter().map(as_record_batch).collect();
    let directory = tempfile::tempdir().unwrap();
    let (ours, theirs) = (directory.path().join("ours"), directory.path().join("theirs"));

    compare(
        "Parquet writer, `parquet`",
        "5 columns",
        || write(&ours, &batches),
        || write_with_crate(&theirs, &records),
    );
    for (job, country) in [("5 columns", None), ("a filter that keeps 1 row in 20", Some("C7"))] {
        let library = || read_with_crate(&theirs, country);
        compare("Parquet reader, `parquet`", job, || read(&theirs, country), library);
    }
}

fn orders(number: usize, rng: &mut Rng) -> Batch {
    let ids = (number * BATCH_ROWS) as i64..((number + 1) * BATCH_ROWS) as i64;
    let columns: Vec<ArrayRef> = vec![
        Arc::new(BinaryViewArray::from_iter_values(ids.clone().map(|_| format!("C{}", rng.u8(..20))))),
        Arc::new(Int64Array::from_iter_values(ids.clone())),
        Arc::new(Int64Array::from_iter(ids.clone().map(|_| Some(rng.i64(0..50)).filter(|&count| count > 0)))),
        Arc::new(Float64Array::from_iter_values(ids.clone().map(|_| f64::from(rng.u32(..10_000_000)) / 100.0))),
        Arc::new(BinaryViewArray::from_iter_values(ids.map(|_| format!("customer {} called", rng.u32(..))))),
    ];
    Batch { columns, rows: BATCH_ROWS }
}

fn as_record_batch(batch: &Batch) -> RecordBatch {
    let column = |(array, (name, _)): (&ArrayRef, (&'static str, Type))| (name, array.clone(), true);
    RecordBatch::try_from_iter_with_nullable(batch.columns.iter().zip(COLUMNS).map(column)).unwrap()
}

fn with_fields(mut options: Value) -> FormatOptions {
    options["fields"] = json!(COLUMNS.map(|(name, ty)| Field::nullable(name.into(), ty)));
    from_value(json!({"parquet": options})).unwrap()
}

/// The rows that the crate finds in the footer.
fn rows_in(path: &Path) -> i64 {
    ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap().metadata().file_metadata().num_rows()
}

fn write(path: &Path, batches: &[Batch]) -> i64 {
    _ = fs::remove_file(path);
    let options = json!({
        "codec": "snappy",
        "row_group_bytes": 0,
        "page_bytes": 128 << 10,
        "page_rows": PAGE_ROWS,
        "dictionary": true,
        "version": 1,
    });
    let Ok(Writer::Binary(encoder)) = with_fields(options).into_writer() else { panic!("no writer") };
    let mut file = encoder.create(StagedFile::new(path.into())).unwrap();
    for group in batches.chunks(GROUP_BATCHES) {
        file.append(encoder.encode(group).unwrap()).unwrap();
    }
    file.finish().unwrap();
    rows_in(path)
}

fn write_with_crate(path: &Path, batches: &[RecordBatch]) -> i64 {
    _ = fs::remove_file(path);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_page_size_limit(256 << 10)
        .set_data_page_size_limit(128 << 10)
        .set_data_page_row_count_limit(PAGE_ROWS);
    let mut writer =
        ArrowWriter::try_new(File::create(path).unwrap(), batches[0].schema(), Some(properties.build())).unwrap();
    for group in batches.chunks(GROUP_BATCHES) {
        group.iter().for_each(|batch| writer.write(batch).unwrap());
        writer.flush().unwrap();
    }
    writer.close().unwrap();
    rows_in(path)
}

fn read(path: &Path, country: Option<&str>) -> usize {
    let equals = |text: &str| {
        let literal = json!({"value": {"bytes": ByteString(text.into())}, "type": Type::Binary});
        json!({"compare": ["equal", {"column": 0}, {"literal": literal}]})
    };
    let options = json!({"conjuncts": Vec::from_iter(country.map(equals)), "offset": 0, "is_inferred": false});
    let Ok(Reader::Binary(reader)) = with_fields(options).into_reader() else { panic!("no reader") };
    let file = json!({
        "path": ByteString(path.as_os_str().as_encoded_bytes().into()),
        "version": FileVersion::of_state(&path.metadata().unwrap()),
        "columns": vec![json!({"body": null}); COLUMNS.len()],
    });
    let (mut wanted, mut rows) = (reader.wanted(), 0);
    for slice in reader.open(file, vec![]).unwrap().next_slices(&mut wanted, BATCH_ROWS, usize::MAX).unwrap() {
        let Slice::Native { read, .. } = slice else { panic!("declined") };
        read(&mut |batch, _| rows += batch.rows).unwrap();
    }
    rows
}

fn read_with_crate(path: &Path, country: Option<&'static str>) -> usize {
    let mut builder = ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap();
    if let Some(country) = country {
        let equals = move |batch: RecordBatch| {
            Ok(BooleanArray::from_unary(batch.column(0).as_binary_view(), |text| text == country.as_bytes()))
        };
        let predicate = ArrowPredicateFn::new(ProjectionMask::roots(builder.parquet_schema(), [0]), equals);
        builder = builder.with_row_filter(RowFilter::new(vec![Box::new(predicate)]));
    }
    builder.with_batch_size(BATCH_ROWS).build().unwrap().map(|batch| batch.unwrap().num_rows()).sum()
}
