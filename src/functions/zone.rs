use std::sync::Arc;

use serde::Deserialize;

use crate::values::calendar::{MICROS_PER_SECOND, SECONDS_PER_DAY};

/// 2100-01-01. From here on, every zone repeats itself with the calendar, every 400 years.
const CYCLE_START: i64 = 4_102_444_800;
const CYCLE_SECONDS: i64 = 146_097 * SECONDS_PER_DAY;

/// A time zone as PHP knows it. The table comes with the plan, so both backends use the same zone data.
/// The default is UTC.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Zone {
    /// The offset before any change, in seconds.
    first: i32,
    /// When the offset changes and to what, through one whole cycle.
    changes: Arc<[(i64, i32)]>,
    /// The abbreviation before any change and after each, if a format shows them.
    #[serde(default)]
    names: Arc<[String]>,
}

impl Zone {
    #[inline]
    pub fn offset_at(&self, seconds: i64) -> i32 {
        self.offset_after(self.changes_until(seconds))
    }

    pub fn name_at(&self, seconds: i64) -> &str {
        self.names.get(self.changes_until(seconds)).map_or("", String::as_str)
    }

    #[inline]
    fn changes_until(&self, seconds: i64) -> usize {
        if self.changes.is_empty() {
            return 0;
        }
        let seconds =
            if seconds < CYCLE_START { seconds } else { CYCLE_START + (seconds - CYCLE_START) % CYCLE_SECONDS };
        self.changes.partition_point(|&(when, _)| when <= seconds)
    }

    #[inline]
    fn offset_after(&self, changes: usize) -> i32 {
        self.changes[..changes].last().map_or(self.first, |change| change.1)
    }

    /// What the zone's clocks show at an instant, and their offset.
    #[inline]
    pub fn to_local(&self, micros: i64) -> (i64, i32) {
        let offset = self.offset_at(micros.div_euclid(MICROS_PER_SECOND));
        (micros.saturating_add(i64::from(offset) * MICROS_PER_SECOND), offset)
    }

    /// When the clocks show this time, as PHP settles it: a time that they skip counts on from before the change, and one
    /// that they show twice has the offset of the instant at which UTC shows it.
    #[inline]
    pub fn to_instant(&self, local_micros: i64) -> Option<i64> {
        let mut offset = self.first;
        if !self.changes.is_empty() {
            let seconds = local_micros.div_euclid(MICROS_PER_SECOND);
            let guess = self.offset_at(seconds);
            offset = self.offset_at(seconds - i64::from(guess));
            if offset > guess && self.offset_at(seconds - i64::from(offset)) != offset {
                offset = guess;
            }
        }
        local_micros.checked_sub(i64::from(offset) * MICROS_PER_SECOND)
    }

    /// `None` if the clocks skip this time or show it twice. PHP's arithmetic on dates has rules of its own for those.
    pub fn only_instant(&self, local_micros: i64) -> Option<i64> {
        let seconds = local_micros.div_euclid(MICROS_PER_SECOND);
        let [before, after] = [-2, 2].map(|days| self.offset_at(seconds + days * SECONDS_PER_DAY));
        let holds = |offset: i32| self.offset_at(seconds - i64::from(offset)) == offset;
        let offset = match (holds(before), holds(after)) {
            (true, also) if !also || before == after => before,
            (false, true) => after,
            _ => return None,
        };
        local_micros.checked_sub(i64::from(offset) * MICROS_PER_SECOND)
    }
}
