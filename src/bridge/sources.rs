//! What the planner asks about files before a run.

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::ZendHashTable;

use super::convert::{as_paths, guarded, on_workers, parse};
use super::to_php;
use crate::formats::{csv, parquet};
use crate::values::{Error, map_in_parallel};

#[php_class]
#[php(name = "Flow\\Native\\CsvExtractor")]
pub struct CsvExtractor;

#[php_impl]
impl CsvExtractor {
    pub fn sample(request: &str) -> PhpResult<Option<ZBox<ZendHashTable>>> {
        guarded(|| {
            Ok(csv::sample(&parse(request)?).map(|sample| {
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
pub struct ParquetExtractor;

#[php_impl]
impl ParquetExtractor {
    pub fn describe(paths: Vec<BinarySlice<u8>>, threads: usize, limits: Option<String>) -> PhpResult<Vec<String>> {
        guarded(|| {
            let limits = limits.map_or(Ok(parquet::Limits::default()), |json| parse(&json))?;
            let describe = |path| serde_json::to_string(&parquet::describe(path, &limits)).map_err(Error::internal);
            let paths = as_paths(&paths);
            on_workers(paths.len(), threads, || map_in_parallel(paths, describe))
        })
    }
}
