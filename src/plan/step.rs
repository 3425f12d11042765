use std::num::NonZeroUsize;

use serde::Deserialize;

use super::write::Write;
use crate::operators::RowStep;
use crate::operators::aggregate::GroupBy;
use crate::operators::join::Join;
use crate::operators::sort::SortKey;
use crate::operators::window::Window;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Rows(RowStep),
    /// Under an error handler, which may let the rows go that it fails on.
    Rejecting(RowStep),
    /// Takes out the rows in which one of these columns is not true, and shows them to PHP.
    Check(Vec<usize>),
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
    KeyFilters(KeyFilters),
    /// Numbers the rows in the column at `position`, or else in a new one.
    RowNumber {
        first: i64,
        position: Option<usize>,
    },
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

/// Rows whose value in one of the columns is not in its key filter may be left out.
#[derive(Deserialize)]
pub struct KeyFilters {
    pub columns: Vec<usize>,
    /// Whether they are columns of the source, which may leave those rows out already.
    pub reach_scan: bool,
}

/// An offset, a limit or both.
#[derive(Deserialize)]
pub struct Slice {
    pub offset: usize,
    pub limit: Option<usize>,
    /// Whether the input must run to its end although the limit is satisfied, because it feeds a write.
    pub drain: bool,
}
