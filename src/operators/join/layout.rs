//! A join as the plan describes it, and how its output is made from pairs of rows.

use arrow_array::{Array, UInt32Array, new_null_array};
use arrow_schema::DataType;
use arrow_select::take::take;
use serde::Deserialize;

use super::search::{JoinKeys, Lookup};
use crate::functions::Expr;
use crate::hashing::NO_GROUP;
use crate::operators::row_sizes::RowSizes;
use crate::operators::sort::SortKey;
use crate::values::{Batch, Result, Type, concat, map_in_parallel};

/// In place of a right row: the left row comes out once, with no right side.
pub const ALONE: u32 = NO_GROUP - 1;

#[derive(Debug, Deserialize)]
pub struct Join {
    pub(super) kind: Kind,
    left: Vec<Type>,
    right: Vec<Type>,
    /// Those that every pair meets. Without keys or a condition, every pair matches.
    pub keys: JoinKeys,
    /// For each output column, its position on the left and on the right. With both, the left comes first.
    pub(super) columns: Vec<(Option<usize>, Option<usize>)>,
    pub condition: Option<JoinCondition>,
}

/// What a join asks beyond equal keys.
#[derive(Debug, Deserialize)]
pub struct JoinCondition {
    /// A pair must be found by one of them. Each has the join's keys among its own.
    pub(super) lookups: Vec<Lookup>,
    /// What it must pass as well.
    pub(super) test: Option<PairTest>,
    /// Of an as-of join: only the match that is last in this order counts.
    pub latest: Option<SortKey>,
}

#[derive(Debug, Deserialize)]
pub struct PairTest {
    pub(super) function: Expr,
    /// Those that it reads, given as those of the output are.
    pub(super) columns: Vec<(Option<usize>, Option<usize>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Inner,
    Left,
    Right,
    Full,
    LeftSemi,
    LeftAnti,
}

impl Kind {
    pub fn has_right_columns(self) -> bool {
        !matches!(self, Self::LeftSemi | Self::LeftAnti)
    }

    pub fn keeps_unmatched_right(self) -> bool {
        matches!(self, Self::Right | Self::Full)
    }
}

impl Join {
    pub fn has_integer_key(&self) -> bool {
        matches!(self.keys.right[..], [key] if self.right[key].storage() == DataType::Int64)
    }

    /// Whether its table lets go of the right rows. A lone integer key is indexed whole, since its range decides how.
    pub fn holds_only_keys(&self) -> bool {
        !self.kind.has_right_columns() && !self.has_integer_key()
    }

    /// About what a right row adds to the size of its values.
    pub fn bytes_per_row(&self) -> usize {
        self.condition.as_ref().map_or(32, |condition| 64 * condition.lookups.len())
    }

    pub(super) fn right_side(&self, parts: Vec<Batch>) -> Result<Batch> {
        match parts.iter().map(|part| part.rows).sum() {
            0 => Ok(Batch::empty(&self.right)),
            rows => {
                let column = |position: usize| concat(parts.iter().map(|part| &part.columns[position]));
                Ok(Batch { columns: map_in_parallel((0..self.right.len()).collect(), column)?, rows })
            }
        }
    }

    /// Of the left columns in the output.
    pub(super) fn left_sizes(&self, left: &Batch) -> RowSizes {
        RowSizes::new(self.columns.iter().filter_map(|&(own, _)| Some(&left.columns[own?])))
    }

    pub(super) fn right_sizes(&self, right: &Batch) -> RowSizes {
        let given = self.columns.iter().filter_map(|&(left, own)| own.filter(|_| left.is_none()));
        RowSizes::new(given.map(|position| &right.columns[position]))
    }

    pub(super) fn without_left(&self, right: &Batch, rows: Vec<u32>) -> Result<Batch> {
        let right = right.take(rows)?;
        let columns = self.columns.iter().map(|&(left, own)| match own {
            Some(position) => right.columns[position].clone(),
            None => new_null_array(&self.left[left.unwrap_or_default()].storage(), right.rows),
        });
        Batch { columns: columns.collect(), rows: right.rows }.compact()
    }
}

/// These columns for each pair of a left and a right row.
pub fn gather(
    columns: &[(Option<usize>, Option<usize>)],
    (left, left_rows): (&Batch, Vec<u32>),
    (right, right_rows): (&Batch, Vec<u32>),
) -> Result<Batch> {
    let rows = left_rows.len();
    let is_whole = rows == left.rows && left_rows.iter().zip(0..).all(|(&row, place)| row == place);
    let left_rows = UInt32Array::from(left_rows);
    let right_rows: UInt32Array = match right_rows.contains(&ALONE) {
        true => right_rows.into_iter().map(|row| (row != ALONE).then_some(row)).collect(),
        false => right_rows.into(),
    };
    let columns = columns.iter().map(|&sides| match sides {
        (Some(position), _) if is_whole => Ok(left.columns[position].clone()),
        (Some(position), _) => take(&left.columns[position], &left_rows, None),
        (None, position) => {
            let column = &right.columns[position.unwrap_or_default()];
            if right_rows.null_count() == rows {
                Ok(new_null_array(column.data_type(), rows))
            } else {
                take(column, &right_rows, None)
            }
        }
    });
    Ok(Batch { columns: columns.collect::<Result<_, _>>()?, rows })
}
