//! Runs a plan. The PHP thread coordinates: it polls a chain of streams that hand morsels to the workers and take
//! the results in order. Nothing here calls PHP. When the run needs PHP, polling returns a request, and PHP
//! answers before it polls again. So no Rust frame is ever below PHP code that could bail out.

mod batch_size;
mod chain;
mod context;
mod host;
pub mod idle;
mod morsel;
pub mod pool;
pub mod read_ahead;
mod stage;
mod steps;
pub mod sync;
#[cfg(test)]
mod tests;

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context as TaskContext, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use futures::StreamExt;

use context::{Context, Flow};
pub use host::Answer;

use crate::formats::FormatOptions;
use crate::memory::{Budget, share_empty_pages};
use crate::plan::{Event, Plan, Source};
use crate::values::{Batch, Error, Meter, Result, catch_panic};

/// The longest that PHP goes without a chance to run signal handlers and check its time limit.
const SLICE: Duration = Duration::from_millis(10);

pub struct Pipeline {
    output: Option<Flow<Batch>>,
    context: Rc<Context>,
    process: u32,
    meters: Vec<Meter>,
}

impl Pipeline {
    /// Without the `budget` of a query, it has one of its own.
    pub fn new(
        description: &[u8],
        budget: Option<Arc<Budget>>,
        formats: Vec<Option<FormatOptions>>,
        is_profiled: bool,
    ) -> Result<Self> {
        let plan = Plan::parse(description)?.with_formats(formats);
        let budget = budget.unwrap_or_else(|| Budget::new(plan.settings.memory_bytes));
        let context = Context::new(&plan.settings, budget, matches!(plan.source, Source::Fed { parallel: false }));
        let meters: Vec<_> =
            (0..if is_profiled { plan.steps.len() + 1 } else { 0 }).map(|_| Meter::counting()).collect();
        let output = steps::connect(&context, plan.source, plan.steps, &meters);
        Ok(Self { output: Some(output), context, process: std::process::id(), meters })
    }

    /// Works for about [`SLICE`] at most.
    pub fn poll(&mut self) -> (Event, Option<Batch>) {
        if self.process != std::process::id() {
            let message = "A run cannot go on in a forked process. Start the run after the fork.".into();
            return (Event::Failed(Error::Io { message }), None);
        }
        let (event, batch) = catch_panic(|| self.advance()).unwrap_or_else(|panic| (Event::Failed(panic.into()), None));
        if matches!(event, Event::Failed(_) | Event::Done) {
            self.close();
        } else if self.context.budget.has_lent_much() {
            idle::release_after_pause();
        }
        (event, batch)
    }

    pub fn answer(&self, answer: Answer) {
        self.context.host.answer(answer);
    }

    /// The source's rows and bytes read so far.
    pub fn progress(&self) -> [usize; 2] {
        let progress = &self.context.progress;
        [progress.rows.load(Relaxed), progress.bytes.load(Relaxed)]
    }

    /// Of a profiled run's source, and then of each step.
    pub fn meters(&self) -> &[Meter] {
        &self.meters
    }

    /// Stops the run. When this returns, no worker touches its files any more.
    pub fn close(&mut self) {
        if self.process != std::process::id() {
            // The workers did not come along, and may have held locks.
            std::mem::forget((self.output.take(), self.context.clone()));
            return;
        }
        self.context.jobs.cancel();
        let was_open = self.output.take().is_some();
        self.context.jobs.wait();
        if was_open && self.context.budget.has_lent_much() {
            share_empty_pages();
            idle::release_after_pause();
        }
    }

    fn advance(&mut self) -> (Event, Option<Batch>) {
        let Some(output) = &mut self.output else { return (Event::Done, None) };
        let deadline = Instant::now() + SLICE;
        let waker = Waker::from(Arc::new(Unpark(thread::current())));
        loop {
            match output.poll_next_unpin(&mut TaskContext::from_waker(&waker)) {
                Poll::Ready(Some(Ok(batch))) => return (Event::Rows, Some(batch)),
                Poll::Ready(Some(Err(error))) => return (Event::Failed(error), None),
                Poll::Ready(None) => return (Event::Done, None),
                Poll::Pending => {}
            }
            if let Some((request, batch)) = self.context.host.take_request() {
                return (Event::Request(request), batch);
            }
            let Some(remaining) = deadline.checked_duration_since(Instant::now()) else {
                return (Event::Waiting, None);
            };
            thread::park_timeout(remaining);
        }
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        self.close();
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
