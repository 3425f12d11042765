//! What each step of a profiled run costs. A thread works for one step at a time, which is charged with the thread's
//! time, and with the memory and the spill files that it takes meanwhile. Other runs have no meters and read no clock.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

thread_local! {
    /// The meter that this thread's time goes to, and since when.
    static RUNNING: RefCell<Option<(Arc<Counters>, Instant)>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Counters {
    rows: AtomicUsize,
    nanoseconds: AtomicUsize,
    held: AtomicUsize,
    most_held: AtomicUsize,
    spilled_rows: AtomicUsize,
}

/// The default one counts nothing.
#[derive(Clone, Default)]
pub struct Meter(Option<Arc<Counters>>);

impl Meter {
    pub fn counting() -> Self {
        Self(Some(Arc::default()))
    }

    /// That of the step which this thread works for.
    pub fn running() -> Self {
        Self(RUNNING.with_borrow(|running| running.as_ref().map(|(counters, _)| counters.clone())))
    }

    /// Stops the thread's running meter, which it returns, and starts this one.
    pub fn start(&self) -> Self {
        let stopped = RUNNING.replace(self.0.clone().map(|counters| (counters, Instant::now())));
        Self(stopped.map(|(counters, since)| {
            counters.nanoseconds.fetch_add(since.elapsed().as_nanos() as usize, Relaxed);
            counters
        }))
    }

    /// Runs until the result is dropped, and then gives way to the meter that ran before.
    pub fn scope(&self) -> Scope {
        Scope(self.start())
    }

    pub fn charge<T>(&self, work: impl FnOnce() -> T) -> T {
        let _scope = self.scope();
        work()
    }

    pub fn add_rows(&self, rows: usize) {
        self.0.iter().for_each(|counters| _ = counters.rows.fetch_add(rows, Relaxed));
    }

    pub fn add_spilled(&self, rows: usize) {
        self.0.iter().for_each(|counters| _ = counters.spilled_rows.fetch_add(rows, Relaxed));
    }

    /// Notes that something which the step holds has changed its size.
    pub fn resize(&self, from: usize, to: usize) {
        if let Some(counters) = &self.0 {
            let change = to.wrapping_sub(from);
            counters.most_held.fetch_max(counters.held.fetch_add(change, Relaxed).wrapping_add(change), Relaxed);
        }
    }

    /// The rows given, the nanoseconds of all threads, the most bytes held, and the rows spilled.
    pub fn read(&self) -> [usize; 4] {
        self.0.as_deref().map_or([0; 4], |Counters { rows, nanoseconds, most_held, spilled_rows, .. }| {
            [rows, nanoseconds, most_held, spilled_rows].map(|counter| counter.load(Relaxed))
        })
    }
}

pub struct Scope(Meter);

impl Drop for Scope {
    fn drop(&mut self) {
        self.0.start();
    }
}
