//! A stage is a source of morsels and the row steps after it. One worker takes a morsel through all of them and
//! into the work of the step that ends the stage.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::future::{self, LocalBoxFuture};
use futures::{FutureExt, StreamExt, TryFutureExt, TryStreamExt, stream};

use super::batch_size::BatchSize;
pub use super::chain::Link;
use super::chain::{Chain, Progress, State, Task};
use super::context::{Context, Flow, Job};
pub use super::morsel::{Morsel, Piece};
use crate::operators::Position;
use crate::plan::Request;
use crate::values::{Batch, Meter, Result};

pub struct Stage {
    pub context: Rc<Context>,
    start: LocalBoxFuture<'static, Result<Start>>,
    steps: Vec<Link>,
    /// Whether PHP code counts on the batches as they are.
    pub keeps_batches: bool,
}

/// The morsels, and the first steps.
type Start = (Flow<Morsel>, Vec<Link>);

impl Stage {
    pub fn new(context: &Rc<Context>, morsels: Flow<Morsel>) -> Self {
        Self::starting(context, future::ok((morsels, vec![])).boxed_local())
    }

    /// For a step that learns only as it runs whether it can be a link of the stage before it.
    pub fn later(context: &Rc<Context>, stage: impl Future<Output = Result<Self>> + 'static) -> Self {
        Self::starting(context, async { stage.await?.start().await }.boxed_local())
    }

    fn starting(context: &Rc<Context>, start: LocalBoxFuture<'static, Result<Start>>) -> Self {
        Self { context: context.clone(), start, steps: vec![], keeps_batches: false }
    }

    pub fn batch_size(&self) -> BatchSize {
        self.context.batch_size().fixed_if(self.keeps_batches)
    }

    pub fn push(&mut self, link: Link) {
        self.steps.push(link);
    }

    /// Charges the start of the stage, and the making of its morsels, to `meter`. Steps within keep their own.
    pub fn metered(self, meter: Meter) -> Self {
        let (mut start, starting) = (self.start, meter.clone());
        let started = future::poll_fn(move |task| starting.charge(|| start.poll_unpin(task)));
        let start = started.map_ok(move |(mut morsels, steps)| {
            let morsels = stream::poll_fn(move |task| {
                meter.charge(|| morsels.poll_next_unpin(task)).map_ok(|morsel| morsel.metered(meter.clone()))
            });
            (morsels.boxed_local(), steps)
        });
        Self { start: start.boxed_local(), ..self }
    }

    async fn start(self) -> Result<Start> {
        let (morsels, first_steps) = self.start.await?;
        Ok((morsels, first_steps.into_iter().chain(self.steps).collect()))
    }

    pub fn batches(self) -> Flow<Batch> {
        self.run(|batch, _| Ok(batch))
    }

    /// Calls `end` with every batch that has rows left, on any thread, and gives its results in order.
    pub fn run<T: Send + 'static>(self, end: impl Fn(Batch, Position) -> Result<T> + Send + Sync + 'static) -> Flow<T> {
        self.end_with(end, true)
    }

    /// The same, where the results are small whatever the batches.
    pub fn reduce<T: Send + 'static>(
        self,
        end: impl Fn(Batch, Position) -> Result<T> + Send + Sync + 'static,
    ) -> Flow<T> {
        self.end_with(end, false)
    }

    fn end_with<T: Send + 'static>(
        self,
        end: impl Fn(Batch, Position) -> Result<T> + Send + Sync + 'static,
        keeps_rows: bool,
    ) -> Flow<T> {
        let (context, size) = (self.context.clone(), self.batch_size());
        let results = self.start().map_ok(move |(morsels, steps)| {
            let rows_before = Rc::new(RefCell::new(vec![0; steps.len()]));
            let tasks = morsels.zip(stream::iter(0..)).map(|(morsel, sequence): (_, Position)| {
                morsel.map(|morsel| Task { morsel, link: 0, position: sequence << 32 })
            });
            settle(context, Arc::new(Chain { steps, end, size, keeps_rows }), rows_before, tasks.boxed_local())
        });
        results.try_flatten_stream().boxed_local()
    }
}

/// Hands the tasks to the workers, and sees to whatever they could not finish. `rows_before` are those that each link
/// has had.
fn settle<T: Send + 'static, End: Fn(Batch, Position) -> Result<T> + Send + Sync + 'static>(
    context: Rc<Context>,
    chain: Arc<Chain<End>>,
    rows_before: Rc<RefCell<Vec<usize>>>,
    tasks: Flow<Task>,
) -> Flow<T> {
    let shared = chain.clone();
    let jobs = tasks.map_ok(move |task| {
        let chain = shared.clone();
        Job::new(task.morsel.bytes, move || Ok(chain.load(task)))
    });
    let mut results = context.in_order(jobs.boxed_local());
    Box::pin(try_stream! {
        while let Some(pieces) = results.try_next().await? {
            for progress in pieces {
                let mut progress = progress?;
                // PHP gives the rows of an unread piece a batch at a time.
                let mut unread = None;
                let mut failure = Ok(());
                loop {
                    let Progress { mut passed, position, state } = progress;
                    match state {
                        State::Declined(step, batch, rejected) => {
                            let first_row = rows_before.borrow()[passed.len()];
                            passed.push(batch.rows);
                            let (rejects, others) = rejected.map(|found| (found.rows, found.output)).unzip();
                            let request = Request::Step { step, first_row, rejects: rejects.unwrap_or_default() };
                            let answer = context.host.ask(request, Some(batch)).await;
                            let others = others.filter(|_| answer.failure.is_none());
                            // The rows before an earlier step's failure may fail here, which then comes first.
                            failure = answer.check().and(failure);
                            progress = chain.resume(answer.batch.or(others), passed, position)?;
                            continue;
                        }
                        State::Unread(request) => unread = Some((request, position)),
                        State::Done(result, _) => yield result,
                        State::Deferred(tasks) if !tasks.is_empty() => {
                            let tasks = stream::iter(tasks).map(Ok).boxed_local();
                            let mut results = settle(context.clone(), chain.clone(), rows_before.clone(), tasks);
                            while let Some(result) = results.try_next().await? {
                                yield result;
                            }
                        }
                        State::Deferred(_) | State::NoRows => {}
                    }
                    rows_before.borrow_mut().iter_mut().zip(passed).for_each(|(before, rows)| *before += rows);
                    std::mem::replace(&mut failure, Ok(()))?;

                    let Some((request, position)) = unread.take() else { break };
                    let answer = context.host.ask(request, None).await;
                    failure = answer.check();
                    unread = answer.batch.as_ref().map(|batch| (Request::More, position + batch.rows as Position));
                    progress = chain.resume(answer.batch, vec![], position)?;
                }
            }
        }
    })
}
