use arrow_array::cast::AsArray;
use arrow_array::types::UInt64Type;
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType};

use super::few_groups::FewGroups;
use crate::hashing::{AHEAD, CACHED_BYTES, prefetch};
use crate::operators::Position;
use crate::values::Result;

/// The state of one aggregation for all groups of a table.
pub trait Accumulator: Send {
    /// `groups` counts the table's groups, those that this batch started included.
    fn add(&mut self, input: &Input, groups: usize) -> Result<()>;

    /// The state as columns with a row for each group, so that it can be merged, sorted and spilled like any data.
    fn states(self: Box<Self>, groups: usize) -> Result<Vec<ArrayRef>>;

    /// Takes in such columns, as many as it gives. Their rows belong to the groups `ids`.
    fn merge(&mut self, states: &mut States, ids: &[u32], groups: usize) -> Result<()>;

    /// `None` if a result does not fit its type.
    fn finish(self: Box<Self>, groups: usize) -> Result<Option<ArrayRef>>;

    fn bytes(&self) -> usize;

    /// Gives up the values of its only group, if its result can be had from them on disk.
    fn drain(&mut self) -> Result<Vec<ArrayRef>> {
        Ok(vec![])
    }
}

pub struct States<'a> {
    pub columns: std::slice::Iter<'a, ArrayRef>,
    /// Whether the input has ended. Work can then wait for `finish`, where workers share it.
    pub are_last: bool,
}

impl<'a> States<'a> {
    pub fn column(&mut self) -> &'a ArrayRef {
        self.columns.next().expect("the tables of one plan have the same states")
    }

    pub fn values<T: ArrowPrimitiveType>(&mut self) -> &'a [T::Native] {
        self.column().as_primitive::<T>().values()
    }

    /// A column of values and one of their positions.
    pub fn positioned<'b>(&mut self, ids: &'b [u32]) -> Input<'b>
    where
        'a: 'b,
    {
        Input { values: Some(self.column()), ids, positions: Positions::Each(self.values::<UInt64Type>()), few: None }
    }
}

#[derive(Clone, Copy)]
pub enum Positions<'a> {
    From(Position),
    Each(&'a [Position]),
}

impl Positions<'_> {
    #[inline]
    pub fn of(self, row: usize) -> Position {
        match self {
            Self::From(start) => start + row as Position,
            Self::Each(positions) => positions[row],
        }
    }
}

pub struct Input<'a> {
    pub values: Option<&'a ArrayRef>,
    /// The group of each row.
    pub ids: &'a [u32],
    pub positions: Positions<'a>,
    pub few: Option<&'a FewGroups<'a>>,
}

impl Input<'_> {
    pub fn column(&self) -> &ArrayRef {
        self.values.expect("only count goes without a column")
    }

    /// Calls `visit` with each row that is not null, and the state of its group.
    #[inline]
    pub fn update<State>(&self, states: &mut [State], mut visit: impl FnMut(usize, &mut State)) {
        if size_of_val(states) <= CACHED_BYTES {
            return self.for_each(|row, group| visit(row, &mut states[group]));
        }
        self.for_each(|row, group| {
            prefetch(states.as_ptr(), self.ids.get(row + AHEAD).map_or(0, |&id| id as usize));
            visit(row, &mut states[group]);
        });
    }

    /// If groups are few and no value is null.
    pub fn few_groups(&self) -> Option<&FewGroups<'_>> {
        self.few.filter(|_| self.values.is_none_or(|values| values.logical_null_count() == 0))
    }

    /// Calls `visit` with each row that is not null, and its group.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize)) {
        match self.values.and_then(Array::logical_nulls) {
            None => self.ids.iter().enumerate().for_each(|(row, &id)| visit(row, id as usize)),
            Some(nulls) => nulls.valid_indices().for_each(|row| visit(row, self.ids[row] as usize)),
        }
    }
}
