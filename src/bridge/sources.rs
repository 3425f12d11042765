//! What the planner asks about files before a run.

use std::path::Path;

use ext_php_rs::binary_slice::BinarySlice;
use ext_php_rs::boxed::ZBox;
use ext_php_rs::prelude::*;
use ext_php_rs::types::{ZendHashTable, Zval};
use rayon::prelude::*;

use super::convert::{as_paths, exception, guarded, parse};
use super::to_php;
use crate::formats::{csv, parquet};
use crate::listing::read_directory;
use crate::pipeline::pool;
use crate::values::Error;

/// Fewer paths than this are not worth starting the workers for.
const PARALLEL_FROM: usize = 16;

fn for_each_path<T: Send>(
    paths: &[BinarySlice<u8>],
    threads: usize,
    work: impl Fn(&Path) -> T + Send + Sync,
) -> PhpResult<Vec<T>> {
    let paths = as_paths(paths);
    if paths.len() < PARALLEL_FROM {
        return Ok(paths.into_iter().map(work).collect());
    }
    let pool = pool::with_threads(pool::resolve_threads(threads)).map_err(exception)?;
    Ok(pool.install(|| paths.into_par_iter().map(work).collect()))
}

fn strings(strings: &[Vec<u8>]) -> Zval {
    to_php::array(to_php::list(strings.iter().map(|bytes| to_php::string(bytes))))
}

#[php_class]
#[php(name = "Flow\\Native\\Listing")]
pub struct Listing;

#[php_impl]
impl Listing {
    pub fn read(directories: Vec<BinarySlice<u8>>, threads: usize) -> PhpResult<ZBox<ZendHashTable>> {
        guarded(|| {
            let listed =
                for_each_path(&directories, threads, read_directory)?.into_iter().map(|entries| match entries {
                    Ok(found) => {
                        to_php::array(to_php::list([strings(&found.files), strings(&found.directories)].into_iter()))
                    }
                    Err(_) => Zval::null(),
                });
            Ok(to_php::list(listed))
        })
    }
}

#[php_class]
#[php(name = "Flow\\Native\\CsvExtractor")]
pub struct CsvExtractor;

#[php_impl]
impl CsvExtractor {
    pub fn sample(request: &str) -> PhpResult<Option<ZBox<ZendHashTable>>> {
        guarded(|| {
            Ok(csv::sample(&parse(request)?).map(|sample| {
                let cells = to_php::array(to_php::list(sample.columns.iter().map(|column| strings(&column.cells))));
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
            let described =
                for_each_path(&paths, threads, |path| serde_json::to_string(&parquet::describe(path, &limits)))?;
            described.into_iter().map(|json| json.map_err(|cause| exception(Error::internal(cause)))).collect()
        })
    }
}
