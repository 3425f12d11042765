//! A stage is a source of morsels and the row steps after it. One worker takes a morsel through all of them and
//! into the work of the step that ends the stage.

use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::future::{self, LocalBoxFuture};
use futures::{FutureExt, StreamExt, TryStreamExt};

use super::context::{Context, Flow, Job};
use crate::operators::{Position, Rejected, RowStep};
use crate::plan::Request;
use crate::values::{Batch, Result};

const TYPICAL_ROW_BYTES: usize = 64;

/// A unit of input, which a worker turns into rows.
pub struct Morsel {
    bytes: usize,
    load: Box<Load>,
}

type Load = dyn FnOnce(&mut dyn FnMut(Piece)) -> Result<()> + Send;

pub enum Piece {
    Rows(Batch),
    /// Rows that only PHP can read.
    Declined(Request),
}

impl Morsel {
    pub fn new(bytes: usize, load: impl FnOnce(&mut dyn FnMut(Piece)) -> Result<()> + Send + 'static) -> Self {
        Self { bytes, load: Box::new(load) }
    }

    pub fn lazy(bytes: usize, make: impl FnOnce() -> Result<Batch> + Send + 'static) -> Self {
        Self::new(bytes, |emit| make().map(|batch| emit(Piece::Rows(batch))))
    }

    /// Rows of unknown width.
    pub fn of_rows(rows: usize, make: impl FnOnce() -> Result<Batch> + Send + 'static) -> Self {
        Self::lazy(rows * TYPICAL_ROW_BYTES, make)
    }

    pub fn ready(batch: Batch) -> Self {
        Self::lazy(batch.rows * batch.columns.len() * 16, || Ok(batch))
    }
}

pub struct Stage {
    pub context: Rc<Context>,
    start: LocalBoxFuture<'static, Result<Start>>,
    steps: Vec<Link>,
}

/// The morsels, and the first steps.
type Start = (Flow<Morsel>, Vec<Link>);

/// A step that gives no more rows than it gets.
pub enum Link {
    /// With its number in the plan.
    Rows(usize, RowStep),
    /// The same, but it leaves only the rows at fault to PHP.
    Rejecting(usize, RowStep),
    /// One that never declines.
    Other(Box<dyn Fn(Batch) -> Result<Batch> + Send + Sync>),
}

struct Chain<End> {
    steps: Vec<Link>,
    end: End,
}

/// How far a batch got.
struct Progress<T> {
    /// The rows that entered each step that it passed.
    passed: Vec<usize>,
    position: Position,
    state: State<T>,
}

enum State<T> {
    Done(T),
    NoRows,
    /// The next step, which has this number in the plan, declined this batch.
    Declined(usize, Batch, Option<Rejected>),
    Unread(Request),
}

impl Stage {
    pub fn new(context: &Rc<Context>, morsels: Flow<Morsel>) -> Self {
        Self { context: context.clone(), start: future::ok((morsels, vec![])).boxed_local(), steps: vec![] }
    }

    /// For a step that learns only as it runs whether it can be a link of the stage before it.
    pub fn later(context: &Rc<Context>, stage: impl Future<Output = Result<Self>> + 'static) -> Self {
        Self { context: context.clone(), start: async { stage.await?.start().await }.boxed_local(), steps: vec![] }
    }

    pub fn push(&mut self, link: Link) {
        self.steps.push(link);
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
        let context = self.context.clone();
        Box::pin(try_stream! {
            let (morsels, steps) = self.start().await?;
            let mut rows_before = vec![0; steps.len()];
            let chain = Arc::new(Chain { steps, end });

            let (shared, mut sequence) = (chain.clone(), 0);
            let jobs = morsels.map_ok(move |morsel| {
                let (chain, start) = (shared.clone(), sequence << 32);
                sequence += 1;
                Job::new(morsel.bytes, move || Ok(chain.load(morsel, start)))
            });
            let mut results = context.in_order(jobs.boxed_local());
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
                                let first_row = rows_before[passed.len()];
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
                            State::Done(result) => yield result,
                            State::NoRows => {}
                        }
                        rows_before.iter_mut().zip(passed).for_each(|(before, rows)| *before += rows);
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
}

impl<T, End: Fn(Batch, Position) -> Result<T>> Chain<End> {
    /// An error stands after the pieces that came before it.
    fn load(&self, morsel: Morsel, mut position: Position) -> Vec<Result<Progress<T>>> {
        let mut pieces = Vec::new();
        let loaded = (morsel.load)(&mut |piece| match piece {
            Piece::Declined(request) => {
                pieces.push(Ok(Progress { passed: vec![], position, state: State::Unread(request) }))
            }
            Piece::Rows(batch) => {
                let rows = batch.rows as Position;
                pieces.push(self.resume(Some(batch), vec![], position));
                position += rows;
            }
        });
        pieces.extend(loaded.err().map(Err));
        pieces
    }

    fn resume(&self, mut batch: Option<Batch>, mut passed: Vec<usize>, position: Position) -> Result<Progress<T>> {
        let state = loop {
            let Some(input) = batch.filter(|batch| batch.rows > 0) else { break State::NoRows };
            let rows = input.rows;
            batch = match self.steps.get(passed.len()) {
                None => break State::Done((self.end)(input, position)?),
                Some(Link::Other(apply)) => Some(apply(input)?),
                Some(link @ (Link::Rows(number, step) | Link::Rejecting(number, step))) => match step.apply(input) {
                    Ok(output) => Some(output),
                    Err(input) => {
                        let rejected = matches!(link, Link::Rejecting(..)).then(|| step.reject(&input)).flatten();
                        break State::Declined(*number, input, rejected);
                    }
                },
            };
            passed.push(rows);
        };
        Ok(Progress { passed, position, state })
    }
}
