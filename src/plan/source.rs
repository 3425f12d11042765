use serde::Deserialize;

use crate::formats::blocks::Location;
use crate::formats::{csv, json, parquet};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Batches that PHP supplies. Unless `parallel`, each goes through whole before the next is asked for.
    Fed {
        parallel: bool,
    },
    Csv(csv::CsvExtractor),
    Json(json::JsonExtractor),
    Parquet(parquet::ReadOptions),
}

/// The next file of a text source.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listed<Layout> {
    Native {
        #[serde(flatten)]
        location: Location,
        #[serde(flatten)]
        layout: Layout,
    },
    /// A file that PHP reads whole.
    Php,
}
