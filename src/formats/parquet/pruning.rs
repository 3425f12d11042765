//! Finds the rows of a row group that its statistics, and those of its pages, cannot rule out.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, BooleanArray, UInt64Array, new_null_array};
use arrow_buffer::BooleanBuffer;
use parquet::arrow::arrow_reader::statistics::StatisticsConverter;
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, RowSelection};
use parquet::basic::{ColumnOrder, SortOrder, Type as PhysicalType};
use parquet::errors::ParquetError;

use super::legacy_calendar::{is_legacy, rebase};
use crate::formats::columnar::plain;
use crate::functions::{Comparison, Expr, InSet};
use crate::hashing::{KeyFilter, KeyTest};
use crate::values::{Batch, ByteString, Field, Scalar, Type};

pub struct Pruner<'a> {
    pub metadata: &'a ArrowReaderMetadata,
    /// The output's fields, and for each its place among the file's columns.
    pub fields: &'a [Field],
    pub roots: &'a [Option<usize>],
    pub group: usize,
    pub use_pages: bool,
}

/// What is known of one column over consecutive ranges of rows. Null stands for unknown.
struct Zones {
    rows: Vec<Range<usize>>,
    min: ArrayRef,
    max: ArrayRef,
    nulls: UInt64Array,
    nans: UInt64Array,
}

/// A test of one column.
enum Leaf<'a> {
    Compare(Comparison, &'a Expr),
    StartsWith(&'a [u8]),
    IsNull(bool),
    InSet(&'a InSet),
    Keys(&'a KeyFilter),
}

impl Pruner<'_> {
    pub fn rows(&self) -> usize {
        self.metadata.metadata().row_group(self.group).num_rows() as usize
    }

    /// The rows that may meet the condition and pass the tests.
    pub fn passing(&self, condition: &Expr, key_tests: &[KeyTest]) -> RowSelection {
        let by_keys =
            key_tests.iter().filter_map(|test| self.test(&Expr::Column(test.column), &Leaf::Keys(&test.filter)));
        by_keys.fold(self.candidates(condition, true), |rows, others| rows.intersection(&others))
    }

    /// The rows where `condition` may be `wanted`.
    fn candidates(&self, condition: &Expr, wanted: bool) -> RowSelection {
        self.narrow(condition, wanted).unwrap_or_else(|| self.select(std::iter::once(0..self.rows())))
    }

    fn narrow(&self, condition: &Expr, wanted: bool) -> Option<RowSelection> {
        match condition {
            Expr::Not(inner) => self.narrow(inner, !wanted),
            Expr::All(terms) | Expr::Any(terms) => {
                let needs_every_term = matches!(condition, Expr::All(_)) == wanted;
                let selections = terms.iter().map(|term| self.candidates(term, wanted));
                selections.reduce(|a, b| if needs_every_term { a.intersection(&b) } else { a.union(&b) })
            }
            Expr::Compare(comparison, left, right) => {
                self.compare(if wanted { *comparison } else { comparison.negated() }, left, right)
            }
            Expr::Same(left, right) if wanted => self.compare(Comparison::Equal, left, right),
            Expr::InSet(set, value) => {
                let by_search = wanted.then(|| self.test(value, &Leaf::InSet(set))).flatten();
                by_search.or_else(|| self.narrow(&as_comparisons(set, value)?, wanted))
            }
            Expr::IsNull(value) => self.test(value, &Leaf::IsNull(wanted)),
            Expr::StartsWith(text, prefix) if wanted => match &**prefix {
                Expr::Literal { value: Scalar::Bytes(prefix), .. } => self.test(text, &Leaf::StartsWith(&prefix.0)),
                _ => None,
            },
            _ => None,
        }
    }

    fn compare(&self, comparison: Comparison, left: &Expr, right: &Expr) -> Option<RowSelection> {
        match (left, right) {
            (Expr::Literal { value: Scalar::Null, .. }, _) | (_, Expr::Literal { value: Scalar::Null, .. }) => None,
            (_, Expr::Literal { .. }) => self.test(left, &Leaf::Compare(comparison, right)),
            (Expr::Literal { .. }, _) => self.test(right, &Leaf::Compare(comparison.mirrored(), left)),
            _ => None,
        }
    }

    fn test(&self, column: &Expr, leaf: &Leaf) -> Option<RowSelection> {
        let &Expr::Column(position) = column else { return None };
        let zones = self.zones(position)?;
        let null_count = |zone| zones.nulls.is_valid(zone).then(|| zones.nulls.value(zone) as usize);
        let possible = match *leaf {
            Leaf::IsNull(true) => BooleanBuffer::collect_bool(zones.rows.len(), |zone| null_count(zone) != Some(0)),
            _ => {
                let has_values = |zone: usize| null_count(zone) != Some(zones.rows[zone].len());
                &BooleanBuffer::collect_bool(zones.rows.len(), has_values) & &zones.may_hold(leaf)?
            }
        };
        Some(self.select(possible.set_indices().map(|zone| zones.rows[zone].clone())))
    }

    fn select(&self, ranges: impl Iterator<Item = Range<usize>>) -> RowSelection {
        RowSelection::from_consecutive_ranges(ranges, self.rows())
    }

    fn zones(&self, position: usize) -> Option<Zones> {
        let (file, ty) = (self.metadata.metadata(), &self.fields[position].ty);
        let stored = self.metadata.schema().field(self.roots[position]?);
        let statistics =
            StatisticsConverter::try_new(stored.name(), self.metadata.schema(), self.metadata.parquet_schema()).ok()?;
        let statistics = statistics.with_missing_null_counts_as_zero(false);
        let leaf = statistics.parquet_column_index()?;
        let group = file.row_group(self.group);

        if *ty == Type::Json {
            return None;
        }
        let is_ordered = self.has_known_order(leaf);
        let bound = |found: Result<ArrayRef, ParquetError>| {
            // Rebasing turns the times of some leap days round, so bounds that it moves say nothing.
            let found = found.ok()?;
            let is_sound = is_ordered && (!is_legacy(stored) || rebase(&found, stored).is_ok_and(|new| *new == *found));
            if is_sound { plain(&found, ty) } else { Some(new_null_array(&ty.storage(), found.len())) }
        };

        if !self.use_pages {
            return Some(Zones {
                rows: std::iter::once(0..self.rows()).collect(),
                min: bound(statistics.row_group_mins([group]))?,
                max: bound(statistics.row_group_maxes([group]))?,
                nulls: statistics.row_group_null_counts([group]).ok()?,
                nans: statistics.row_group_nan_counts([group]).ok()?,
            });
        }
        let (index, groups) = (file.page_index()?.as_ref(), [self.group]);
        index.column_index(self.group, leaf)?;
        let firsts = index.page_locations(self.group, leaf)?.iter().map(|page| page.first_row_index as usize);
        let zones = Zones {
            rows: firsts.clone().zip(firsts.skip(1).chain([self.rows()])).map(|(from, to)| from..to).collect(),
            min: bound(statistics.data_page_mins(index, &groups))?,
            max: bound(statistics.data_page_maxes(index, &groups))?,
            nulls: statistics.data_page_null_counts(index, &groups).ok()?,
            nans: statistics.data_page_nan_counts(index, &groups).ok()?,
        };
        let lengths = [zones.min.len(), zones.max.len(), zones.nulls.len(), zones.nans.len()];
        let is_whole = zones.rows.first()?.start == 0 && zones.rows.iter().all(|rows| rows.start <= rows.end);
        (is_whole && lengths == [zones.rows.len(); 4]).then_some(zones)
    }

    /// Whether the bounds of a leaf were found in an order that agrees with ours.
    fn has_known_order(&self, leaf: usize) -> bool {
        let file = self.metadata.metadata();
        let chunk = file.row_group(self.group).column(leaf);
        let are_obsolete = chunk.statistics().is_some_and(|found| {
            found.is_min_max_deprecated() && found.min_bytes_opt().or(found.max_bytes_opt()).is_some()
        });
        if are_obsolete && !self.use_pages {
            // Whatever the footer declares, these order bytes and unsigned integers as if they were signed.
            let is_number = !matches!(
                chunk.column_type(),
                PhysicalType::BYTE_ARRAY | PhysicalType::FIXED_LEN_BYTE_ARRAY | PhysicalType::INT96
            );
            return is_number
                && matches!(chunk.column_descr().sort_order(), SortOrder::SIGNED | SortOrder::TOTAL_ORDER);
        }
        match file.file_metadata().column_order(leaf) {
            ColumnOrder::TYPE_DEFINED_ORDER(order) => order != SortOrder::UNDEFINED,
            ColumnOrder::IEEE_754_TOTAL_ORDER => chunk.column_descr().sort_order() == SortOrder::TOTAL_ORDER,
            _ => false,
        }
    }
}

impl Zones {
    /// Asks the comparison kernels about the bounds, so that pruning and filtering cannot disagree.
    fn may_hold(&self, leaf: &Leaf) -> Option<BooleanBuffer> {
        let (min, max) = (Expr::Column(0), Expr::Column(1));
        let compare = |bound: &Expr, comparison, value: &Expr| {
            Expr::Compare(comparison, Box::new(bound.clone()), Box::new(value.clone()))
        };
        let mut condition = match *leaf {
            Leaf::IsNull(_) => Expr::All(vec![]),
            Leaf::InSet(set) => return set.sorted.has_members_between(&self.min, &self.max),
            Leaf::Keys(filter) => return filter.has_keys_between(&self.min, &self.max),
            Leaf::Compare(Comparison::Equal, value) => Expr::All(vec![
                compare(&min, Comparison::LessOrEqual, value),
                compare(&max, Comparison::GreaterOrEqual, value),
            ]),
            Leaf::Compare(unequal @ Comparison::NotEqual, value) => {
                Expr::Any(vec![compare(&min, unequal, value), compare(&max, unequal, value)])
            }
            Leaf::Compare(below @ (Comparison::Less | Comparison::LessOrEqual), value) => compare(&min, below, value),
            Leaf::Compare(above, value) => compare(&max, above, value),
            Leaf::StartsWith(prefix) => {
                let prefix = Expr::Literal { value: Scalar::Bytes(ByteString(prefix.to_vec())), ty: Type::String };
                let starts = Expr::StartsWith(Box::new(min.clone()), Box::new(prefix.clone()));
                Expr::All(vec![
                    compare(&max, Comparison::GreaterOrEqual, &prefix),
                    Expr::Any(vec![compare(&min, Comparison::Less, &prefix), starts]),
                ])
            }
        };

        if let (Leaf::Compare(comparison, value), true) = (leaf, self.min.data_type().is_floating()) {
            // Bounds leave NaN out, which is our largest float; and bounds that are NaN say nothing.
            let nan = Expr::Literal { value: Scalar::Float(f64::NAN.to_bits().cast_signed()), ty: Type::Float };
            condition = Expr::Any(vec![
                condition,
                Expr::All(vec![Expr::Column(2), compare(&nan, *comparison, value)]),
                compare(&min, Comparison::Equal, &nan),
                compare(&max, Comparison::Equal, &nan),
            ]);
        }
        let has_nans = Arc::new(BooleanArray::from_unary(&self.nans, |count| count > 0));
        let bounds = Batch { columns: vec![self.min.clone(), self.max.clone(), has_nans], rows: self.rows.len() };
        Some(condition.test(&bounds)?.iter().map(|answer| answer != Some(false)).collect())
    }
}

/// A condition that is true for the same rows, and false for at least the same.
fn as_comparisons(set: &InSet, value: &Expr) -> Option<Expr> {
    let literals =
        set.few_members.as_ref()?.iter().map(|member| Expr::Literal { value: member.clone(), ty: set.ty.clone() });
    Some(Expr::Any(
        literals.map(|member| Expr::Compare(Comparison::Equal, value.clone().into(), member.into())).collect(),
    ))
}
