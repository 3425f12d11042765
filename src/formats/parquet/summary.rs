//! The statistics of a whole file that was written here, for a table's log.

use std::fs::File;
use std::path::Path;

use parquet::file::metadata::{ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::statistics::{Statistics, ValueStatistics};
use serde_json::{Value, json};

use crate::formats::columnar::from_single;
use crate::values::{Error, Result};

#[derive(Clone, PartialEq, PartialOrd)]
enum Bound {
    Integer(i128),
    Float(f64),
    Text(String),
}

/// The rows, and for each column that is not nested its name, its nulls and its bounds as text. A decimal's are unscaled.
pub fn summarize(path: &Path) -> Result<Value> {
    let file = File::open(path).map_err(|cause| Error::io("open", path, &cause))?;
    let footer = ParquetMetaDataReader::new().parse_and_finish(&file).map_err(Error::internal)?;
    let (groups, leaves) = (footer.row_groups(), footer.file_metadata().schema_descr().columns());
    let columns =
        leaves.iter().enumerate().filter(|(_, column)| column.path().parts().len() == 1).map(|(leaf, column)| {
            let nulls: Option<u64> = groups.iter().map(|group| group.column(leaf).statistics()?.null_count_opt()).sum();
            json!([column.name(), nulls, bounds(groups, leaf).map(|(min, max)| [text(min), text(max)])])
        });
    Ok(json!({"rows": footer.file_metadata().num_rows(), "columns": columns.collect::<Vec<_>>()}))
}

/// `None` unless every value is known to lie between two.
fn bounds(groups: &[RowGroupMetaData], leaf: usize) -> Option<(Bound, Bound)> {
    let mut all = None;
    for group in groups {
        let statistics = group.column(leaf).statistics()?;
        if statistics.null_count_opt() != Some(group.num_rows() as u64) {
            let (min, max) = of_group(statistics)?;
            let (least, greatest) = all.take().unwrap_or_else(|| (min.clone(), max.clone()));
            all = Some((if min < least { min } else { least }, if max > greatest { max } else { greatest }));
        }
    }
    all
}

fn of_group(statistics: &Statistics) -> Option<(Bound, Bound)> {
    fn both<T>(found: &ValueStatistics<T>, bound: impl Fn(&T) -> Option<Bound>) -> Option<(Bound, Bound)> {
        bound(found.min_opt()?).zip(bound(found.max_opt()?))
    }
    // Bounds leave NaN out, and JSON has no infinity.
    let float =
        |value: f64| (statistics.nan_count_opt() == Some(0) && value.is_finite()).then_some(Bound::Float(value));
    match statistics {
        Statistics::Boolean(found) => both(found, |&value| Some(Bound::Integer(value.into()))),
        Statistics::Int32(found) => both(found, |&value| Some(Bound::Integer(value.into()))),
        Statistics::Int64(found) => both(found, |&value| Some(Bound::Integer(value.into()))),
        Statistics::Float(found) => both(found, |&value| float(from_single(value))),
        Statistics::Double(found) => both(found, |&value| float(value)),
        Statistics::ByteArray(found) => both(found, |value| Some(Bound::Text(value.as_utf8().ok()?.into()))),
        Statistics::FixedLenByteArray(found) => both(found, |value| {
            let (&first, rest) = value.data().split_first()?;
            Some(Bound::Integer(
                rest.iter().fold(first.cast_signed().into(), |units, &byte| units << 8 | i128::from(byte)),
            ))
        }),
        Statistics::Int96(_) => None,
    }
}

fn text(bound: Bound) -> String {
    match bound {
        Bound::Integer(value) => value.to_string(),
        Bound::Float(value) => zmij::Buffer::new().format_finite(value).into(),
        Bound::Text(text) => text,
    }
}
