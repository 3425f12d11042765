//! The groups that a regular expression captures, laid out as `preg_match()` and `preg_match_all()` do.

use std::ops::Range;

use arrow_array::{Array, ArrayRef, BinaryViewArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};
use serde::Deserialize;

use super::output_limit::OutputLimit;
use super::pcre::Searcher;
use super::slices::Slices;
use crate::values::{ByteString, BytesBuilder, list_of, map_of};

#[derive(Clone, Debug, Deserialize)]
pub struct Groups {
    layout: GroupLayout,
    /// If the groups make a map: each key and its group, in order.
    keys: Option<Vec<(ByteString, usize)>>,
    /// A group that took no part is null, or else empty and at the end of a match left out.
    unmatched_as_null: bool,
    /// Of a text without a match, which otherwise gives an empty list.
    none_as_null: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum GroupLayout {
    /// The groups of the first match.
    First,
    /// For each match, its groups.
    ByMatch,
    /// For each group, its text in every match.
    ByGroup,
}

impl Groups {
    pub fn apply(&self, texts: &BinaryViewArray, searcher: &mut Searcher) -> Option<ArrayRef> {
        let (rows, count, limit) = (texts.len(), searcher.groups, OutputLimit::current());
        let order: Vec<_> =
            self.keys.as_ref().map_or((0..count).collect(), |keys| keys.iter().map(|key| key.1).collect());
        let (mut items, mut present) =
            (Slices::new(texts, rows * order.len()), BooleanBufferBuilder::new(rows * order.len()));
        let (mut inner, mut outer, mut matched) = (vec![], vec![0; rows], BooleanBufferBuilder::new(rows));
        let mut ranges: Vec<Option<Range<usize>>> = Vec::new();
        for (row, length) in outer.iter_mut().enumerate() {
            ranges.clear();
            if texts.is_valid(row) {
                let most = if self.layout == GroupLayout::First { 1 } else { usize::MAX };
                searcher.for_each(texts.value(row), most, |found| {
                    if limit.check(size_of_val(&ranges[..])).is_some() {
                        ranges.extend((0..count).map(|group| found.group(group)));
                    }
                })?;
            }
            limit.check(size_of_val(&ranges[..]) + size_of::<u128>() * present.len())?;
            matched.append(texts.is_valid(row) && !(ranges.is_empty() && self.none_as_null));
            let mut push = |range: &Option<Range<usize>>| {
                items.push(row, range.clone().unwrap_or_default());
                present.append(range.is_some() || !self.unmatched_as_null);
            };
            if self.layout == GroupLayout::ByGroup && !ranges.is_empty() {
                for &group in &order {
                    ranges.chunks(count).for_each(|groups| push(&groups[group]));
                    inner.push(ranges.len() / count);
                }
                *length = order.len();
                continue;
            }
            for groups in ranges.chunks(count) {
                let last = groups.iter().rposition(|group| group.is_some() || self.unmatched_as_null)?;
                let taken =
                    order.iter().take_while(|&&group| group <= last).inspect(|&&group| push(&groups[group])).count();
                if self.layout == GroupLayout::First {
                    *length = taken;
                } else {
                    inner.push(taken);
                    *length += 1;
                }
            }
        }
        let nulls =
            |bits: &mut BooleanBufferBuilder| Some(NullBuffer::new(bits.finish())).filter(|it| it.null_count() > 0);
        let (items, nulls) = (items.finish(nulls(&mut present)), nulls(&mut matched));
        let list = |lengths: Vec<usize>, items, nulls| list_of(OffsetBuffer::from_lengths(lengths), items, nulls).ok();
        match self.layout {
            GroupLayout::First => self.by_key(outer, items, nulls),
            GroupLayout::ByMatch => list(outer, self.by_key(inner, items, None)?, nulls),
            GroupLayout::ByGroup => self.by_key(outer, list(inner, items, None)?, nulls),
        }
    }

    /// Lists, or maps with as many of the keys as each has items.
    fn by_key(&self, lengths: Vec<usize>, items: ArrayRef, nulls: Option<NullBuffer>) -> Option<ArrayRef> {
        let offsets = OffsetBuffer::from_lengths(lengths);
        let Some(keys) = &self.keys else { return list_of(offsets, items, nulls).ok() };
        let mut names = BytesBuilder::with_capacity(items.len());
        offsets.lengths().flat_map(|length| &keys[..length]).for_each(|(name, _)| names.push(&name.0));
        map_of(offsets, names.finish(), items, nulls).ok()
    }
}
