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
}

impl Zone {
    #[inline]
    pub fn offset_at(&self, seconds: i64) -> i32 {
        if self.changes.is_empty() {
            return self.first;
        }
        let seconds =
            if seconds < CYCLE_START { seconds } else { CYCLE_START + (seconds - CYCLE_START) % CYCLE_SECONDS };
        self.changes[..self.changes.partition_point(|&(when, _)| when <= seconds)]
            .last()
            .map_or(self.first, |change| change.1)
    }

    /// What the zone's clocks show at an instant, and their offset.
    #[inline]
    pub fn to_local(&self, micros: i64) -> (i64, i32) {
        let offset = self.offset_at(micros.div_euclid(MICROS_PER_SECOND));
        (micros.saturating_add(i64::from(offset) * MICROS_PER_SECOND), offset)
    }

    /// `None` if the clocks skip this time or show it twice.
    pub fn to_instant(&self, local_micros: i64) -> Option<i64> {
        if self.changes.is_empty() {
            return local_micros.checked_sub(i64::from(self.first) * MICROS_PER_SECOND);
        }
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
