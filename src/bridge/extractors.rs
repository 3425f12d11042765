//! Their static methods answer what the planner asks about files before a run.

use std::path::Path;

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};
use serde::Serialize;

use super::arguments::{self, Options};
use super::convert::{as_paths, exception, guarded, on_workers, parse};
use super::handle::{Handle, columns, csv_settings};
use super::rows::Rows;
use super::to_php;
use crate::formats::{arrow, csv, parquet};
use crate::standalone::{self, Extractor};
use crate::values::{Error, Result, map_in_parallel};

#[php_class]
#[php(name = "Flow\\Native\\CsvExtractor")]
pub struct CsvExtractor(pub Handle<Extractor>);

#[php_impl]
impl CsvExtractor {
    pub fn __construct(path: BinarySlice<u8>, options: Option<&ZendHashTable>) -> PhpResult<Self> {
        let options = Options::new(options, &["columns", "types", "separator", "enclosure", "header", "verbatim"])?;
        let types = options.get("types", "an array of types by column", Zval::array)?;
        let types = types.map_or(Ok(vec![]), arguments::schema)?;
        let (settings, columns) = (csv_settings(&options, &types)?, columns(&options)?);
        Handle::open(&path, |path| standalone::csv::extractor(&path, settings, columns.as_deref(), &types)).map(Self)
    }

    pub fn planned(options: &str) -> PhpResult<CsvExtractor> {
        Handle::planned(options).map(Self)
    }

    pub fn schema(&mut self) -> PhpResult<ZBox<ZendHashTable>> {
        self.0.schema()
    }

    pub fn read(&mut self) -> PhpResult<Option<Rows>> {
        self.0.read()
    }

    pub fn close(&mut self) {
        self.0 = Handle::Closed;
    }

    pub fn sample(request: &str, text: BinarySlice<u8>, threads: usize) -> PhpResult<Option<ZBox<ZendHashTable>>> {
        guarded(|| {
            let (request, text): (csv::SampleRequest, &[u8]) = (parse(request)?, &text);
            // Each 64 KiB count as one item.
            let sample =
                on_workers((request.likely_bytes() >> 16) as usize, threads, || Ok(csv::sample(&request, text)))?;
            Ok(sample.map(|sample| {
                let cells =
                    to_php::array(to_php::list(sample.columns.iter().map(|column| to_php::strings(&column.cells))));
                let counts = sample.columns.iter().map(|column| {
                    to_php::array(to_php::list(column.counts.iter().map(|&count| to_php::integer(count as i64))))
                });
                let counts = to_php::array(to_php::list(counts));
                let (rows, bytes) = (to_php::integer(sample.rows as i64), to_php::integer(sample.bytes as i64));
                let (complete, clean) = (to_php::boolean(sample.complete), to_php::boolean(sample.clean));
                to_php::list([cells, counts, rows, bytes, complete, clean].into_iter())
            }))
        })
    }
}

#[php_class]
#[php(name = "Flow\\Native\\ParquetExtractor")]
pub struct ParquetExtractor(pub Handle<Extractor>);

#[php_impl]
impl ParquetExtractor {
    pub fn __construct(path: BinarySlice<u8>, options: Option<&ZendHashTable>) -> PhpResult<Self> {
        let columns = columns(&Options::new(options, &["columns"])?)?;
        Handle::open(&path, |path| standalone::parquet::extractor(&path, columns.as_deref())).map(Self)
    }

    pub fn planned(options: &str) -> PhpResult<ParquetExtractor> {
        Handle::planned(options).map(Self)
    }

    pub fn schema(&mut self) -> PhpResult<ZBox<ZendHashTable>> {
        self.0.schema()
    }

    pub fn read(&mut self) -> PhpResult<Option<Rows>> {
        self.0.read()
    }

    pub fn close(&mut self) {
        self.0 = Handle::Closed;
    }

    pub fn describe(paths: Vec<BinarySlice<u8>>, threads: usize, limits: Option<String>) -> PhpResult<Vec<String>> {
        guarded(|| {
            let limits = limits.map_or(Ok(parquet::Limits::default()), |json| parse(&json))?;
            describe_each(&paths, threads, |path| parquet::describe(path, &limits))
        })
    }

    pub fn storage(paths: Vec<BinarySlice<u8>>, threads: usize, limits: String) -> PhpResult<Vec<String>> {
        guarded(|| {
            let limits: parquet::Limits = parse(&limits)?;
            describe_each(&paths, threads, |path| parquet::storage(path, &limits))
        })
    }

    pub fn inspect(path: BinarySlice<u8>, with_pages: bool) -> PhpResult<String> {
        let paths = [path];
        let inspect = || serde_json::to_string(&parquet::inspect(as_paths(&paths)[0], with_pages));
        guarded(|| inspect().map_err(|cause| exception(Error::internal(cause))))
    }

    pub fn summarize(path: BinarySlice<u8>) -> PhpResult<String> {
        let paths = [path];
        guarded(|| on_workers(1, 1, || Ok(parquet::summarize(as_paths(&paths)[0])?.to_string())))
    }
}

#[php_class]
#[php(name = "Flow\\Native\\ArrowFiles")]
pub struct ArrowFiles;

#[php_impl]
impl ArrowFiles {
    pub fn describe(paths: Vec<BinarySlice<u8>>, threads: usize) -> PhpResult<Vec<String>> {
        guarded(|| describe_each(&paths, threads, arrow::describe))
    }
}

/// The JSON of each outcome.
fn describe_each<T: Serialize>(
    paths: &[BinarySlice<u8>],
    threads: usize,
    describe: impl Fn(&Path) -> Result<T> + Send + Sync,
) -> PhpResult<Vec<String>> {
    let (paths, describe) = (as_paths(paths), |path| serde_json::to_string(&describe(path)).map_err(Error::internal));
    on_workers(paths.len(), threads, || map_in_parallel(paths, describe))
}
