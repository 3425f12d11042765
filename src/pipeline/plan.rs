//! The plan as PHP describes it, in JSON.

use serde::Deserialize;

use super::sink::Write;
use super::slice::Slice;
use crate::formats::{csv, parquet};
use crate::operators::RowStep;
use crate::operators::aggregate::GroupBy;
use crate::operators::sort::SortKey;
use crate::values::{Error, Result};

/// Raised whenever the library and the extension of two builds could misunderstand each other.
pub const VERSION: u32 = 1;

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
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// Batches that PHP supplies. Unless `parallel`, each goes through whole before the next is asked for.
    Fed {
        parallel: bool,
    },
    Csv(csv::ReadOptions),
    Parquet(parquet::ReadOptions),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Rows(RowStep),
    Slice(Slice),
    Aggregate(GroupBy),
    Sort { by: Vec<SortKey>, limit: Option<usize> },
    Write(Write),
}

impl Plan {
    pub fn parse(description: &[u8]) -> Result<Self> {
        let plan: Self =
            serde_json::from_slice(description).map_err(|cause| Error::internal(format!("bad plan: {cause}")))?;
        if plan.version != VERSION {
            return Err(Error::internal(format!("the plan has version {}, not {VERSION}", plan.version)));
        }
        Ok(plan)
    }
}
