use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::allocator;
use crate::values::{Error, Meter, Result};

/// Less than a morsel takes anyway, so no budget is small enough to refuse it.
const ALWAYS_FITS: usize = 1 << 20;

/// Under such a budget, the size of the process matters more than its speed.
const SMALL_BUDGET: usize = 256 << 20;

/// What a run frees is worth giving back to the system from here on.
const MUCH: usize = 4 << 20;

/// The bytes that one query may hold, in all its pipelines. `memory_limit` cannot see them, so everything large is counted here.
pub struct Budget {
    limit: usize,
    /// Held by operators, which cannot go on without it.
    kept: AtomicUsize,
    /// Held by work in flight, which can wait instead.
    in_flight: AtomicUsize,
    /// All that was ever reserved, whether or not it has come back.
    lent: AtomicUsize,
    /// The size of the process past which freed pages go back to the system.
    most_resident: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Arc<Self> {
        Arc::new(Self { limit, kept: 0.into(), in_flight: 0.into(), lent: 0.into(), most_resident: 0.into() })
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Whether more work may start ahead of its turn.
    pub fn has_room(&self) -> bool {
        self.used() < self.limit
    }

    pub fn used(&self) -> usize {
        self.kept.load(Relaxed) + self.in_flight.load(Relaxed)
    }

    pub fn kept(&self) -> usize {
        self.kept.load(Relaxed)
    }

    pub fn has_lent_much(&self) -> bool {
        self.lent.load(Relaxed) >= MUCH
    }

    /// Freed pages count towards the size of the process, so a small budget lets only a part of itself gather. Touching
    /// them anew is slow, so they stay while the process is little larger than it has had to be.
    fn lend(&self, bytes: usize) {
        let (before, period) = (self.lent.fetch_add(bytes, Relaxed), (self.limit / 8).max(MUCH));
        if self.limit < SMALL_BUDGET
            && before % period + bytes >= period
            && allocator::resident().is_none_or(|size| size > self.most_resident.load(Relaxed))
        {
            allocator::release();
            let room = (self.limit / 8 * 5).saturating_sub(self.used()).max(self.limit / 8);
            self.most_resident.fetch_max(allocator::resident().unwrap_or(0) + room, Relaxed);
        }
    }

    /// An empty share for an operator's state.
    pub fn reservation(self: &Arc<Self>) -> Reservation {
        Reservation { budget: self.clone(), counter: |budget| &budget.kept, bytes: 0, meter: Meter::running() }
    }

    pub fn in_flight(self: &Arc<Self>, bytes: usize) -> Reservation {
        let mut share = Reservation {
            budget: self.clone(),
            counter: |budget| &budget.in_flight,
            bytes: 0,
            meter: Meter::default(),
        };
        share.set(bytes);
        share
    }
}

/// A share of the budget, given back on drop.
pub struct Reservation {
    budget: Arc<Budget>,
    counter: fn(&Budget) -> &AtomicUsize,
    bytes: usize,
    meter: Meter,
}

impl Reservation {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Records the size of something that bounds itself.
    pub fn set(&mut self, bytes: usize) {
        (self.counter)(&self.budget).fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.budget.lend(bytes.saturating_sub(self.bytes));
        self.meter.resize(self.bytes, bytes);
        self.bytes = bytes;
    }

    /// Whether an operator that may hold `allowance` should spill: it holds more, or the query is short of memory and
    /// this is a part worth freeing.
    pub fn is_over(&self, allowance: usize) -> bool {
        let Budget { limit, kept, .. } = &*self.budget;
        self.bytes > allowance || self.bytes > limit / 16 && kept.load(Relaxed) > limit / 4 * 3
    }

    /// Records the size of something that cannot spill, and fails if that alone is more than `limit`.
    pub fn require(&mut self, bytes: usize, limit: usize, what: &'static str) -> Result<()> {
        self.set(bytes);
        if bytes > limit.max(ALWAYS_FITS) { Err(Error::Memory { what, limit }) } else { Ok(()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0);
    }
}
