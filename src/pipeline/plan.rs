//! The plan as PHP describes it, in JSON.

use std::num::NonZeroUsize;

use serde::Deserialize;

use super::sink::Write;
use super::slice::Slice;
use crate::formats::{csv, json, parquet};
use crate::operators::RowStep;
use crate::operators::aggregate::GroupBy;
use crate::operators::join::Join;
use crate::operators::sort::SortKey;
use crate::operators::window::Window;
use crate::values::{ByteString, Error, Result, from_json};

/// Raised whenever the library and the extension of two builds could misunderstand each other.
pub const VERSION: u32 = 3;

#[derive(Deserialize)]
pub struct Plan {
    version: u32,
    pub settings: Settings,
    pub source: Source,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
pub struct Settings {
    /// Zero for as many as the process may use.
    pub threads: usize,
    pub memory_bytes: usize,
    pub morsel_rows: usize,
    pub spill_directory: ByteString,
}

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

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Rows(RowStep),
    Slice(Slice),
    /// The columns whose lists become rows.
    Expand(Vec<usize>),
    Aggregate(GroupBy, Spilling),
    Sort {
        by: Vec<SortKey>,
        limit: Option<usize>,
        spilling: Spilling,
    },
    Distinct(Vec<usize>, Spilling),
    Repartition(Vec<usize>, Spilling),
    Join(Join, Spilling),
    Window(Window, Spilling),
    Write(Write),
}

#[derive(Deserialize)]
pub struct Spilling {
    pub enabled: bool,
    /// In place of the run's budget.
    pub memory_bytes: Option<usize>,
    pub buckets: NonZeroUsize,
}

impl Plan {
    pub fn parse(description: &[u8]) -> Result<Self> {
        let plan: Self = from_json(description)?;
        if plan.version != VERSION {
            return Err(Error::internal(format!("the plan has version {}, not {VERSION}", plan.version)));
        }
        Ok(plan)
    }
}
