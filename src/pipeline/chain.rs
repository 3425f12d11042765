//! A worker's part of a stage. It stops where a batch has become too large, and gives back the pieces as new tasks:
//! what a job has made is held until its turn comes, so no job may make much.

use super::batch_size::BatchSize;
use super::morsel::{Morsel, Piece};
use crate::functions::with_output_limit;
use crate::operators::{Position, Rejected, RowStep};
use crate::plan::Request;
use crate::values::{Batch, Meter, Result};

/// A kernel that gives up does not know how much more it would have made.
const PIECES_AFTER_GIVING_UP: usize = 8;

/// A step that gives no more rows than it gets.
pub enum Link {
    /// With its number in the plan.
    Rows(usize, RowStep),
    /// The same, but it leaves only the rows at fault to PHP.
    Rejecting(usize, RowStep),
    /// One that never declines.
    Other(Box<dyn Fn(Batch) -> Result<Batch> + Send + Sync>),
    /// Stands between two steps of a profiled run.
    Handover { from: Meter, to: Meter },
}

pub struct Chain<End> {
    pub steps: Vec<Link>,
    pub end: End,
    pub size: BatchSize,
    /// Whether a result of `end` is about as large as its batch.
    pub keeps_rows: bool,
}

/// Rows, and the number of the first link that they have yet to pass.
pub struct Task {
    pub morsel: Morsel,
    pub link: usize,
    pub position: Position,
}

/// How far a batch got.
pub struct Progress<T> {
    /// The rows that entered each step that it passed.
    pub passed: Vec<usize>,
    pub position: Position,
    pub state: State<T>,
}

pub enum State<T> {
    /// With the bytes of the batch that it was made of.
    Done(T, usize),
    NoRows,
    /// The next step, which has this number in the plan, declined this batch.
    Declined(usize, Batch, Option<Rejected>),
    Unread(Request),
    Deferred(Vec<Task>),
}

impl<T, End: Fn(Batch, Position) -> Result<T>> Chain<End> {
    /// An error stands after the pieces that came before it.
    pub fn load(&self, Task { morsel, link, mut position }: Task) -> Vec<Result<Progress<T>>> {
        let (mut pieces, mut deferred) = (Vec::new(), Vec::new());
        let (mut made, most_made) = (0, self.size.most_bytes + 2 * morsel.bytes);
        let loaded = (morsel.load)(&mut |piece| {
            let start = position;
            if let Piece::Rows(batch) = &piece {
                position += batch.rows as Position;
            }
            let (passed, position) = (vec![0; link], start);
            match piece {
                Piece::Rows(batch) if made > most_made || !deferred.is_empty() => {
                    deferred.push(Task { morsel: Morsel::lazy(batch.bytes(), || Ok(batch)), link, position });
                }
                Piece::Rows(batch) => pieces.push(self.resume(Some(batch), passed, position).map(|mut progress| {
                    match &mut progress.state {
                        State::Done(_, bytes) if self.keeps_rows => made += *bytes,
                        State::Deferred(tasks) => deferred = std::mem::take(tasks),
                        _ => {}
                    }
                    progress
                })),
                Piece::Declined(request) => {
                    pieces.extend(Progress::deferring(&mut deferred));
                    pieces.push(Ok(Progress { passed, position, state: State::Unread(request) }));
                }
            }
        });
        pieces.extend(Progress::deferring(&mut deferred));
        pieces.extend(loaded.err().map(Err));
        pieces
    }

    pub fn resume(&self, mut batch: Option<Batch>, mut passed: Vec<usize>, position: Position) -> Result<Progress<T>> {
        let _scope = self.meter_at(passed.len()).map(Meter::scope);
        // No less than what new columns have added. It takes no look at the rows, as their true size does.
        let mut added = 0;
        let state = loop {
            let Some(input) = batch.filter(|batch| batch.rows > 0) else { break State::NoRows };
            let (rows, width, link) = (input.rows, input.columns.len(), self.steps.get(passed.len()));
            let cut = |batch: &Batch, bytes| self.cut(batch, bytes, passed.len(), position);
            let bytes = if link.is_none() || added > self.size.most_bytes { input.bytes() } else { 0 };
            if let Some(pieces) = cut(&input, bytes) {
                break pieces;
            }
            let output = match link {
                None => break State::Done((self.end)(input, position)?, bytes),
                Some(Link::Other(apply)) => apply(input)?,
                Some(Link::Handover { from, to }) => {
                    from.add_rows(rows);
                    to.start();
                    input
                }
                Some(link @ (Link::Rows(number, step) | Link::Rejecting(number, step))) => {
                    let (may_cut, size) = (self.size.may_cut(&input), &self.size);
                    let limit = if may_cut { size.most_bytes } else { size.hard_limit(&input) };
                    match with_output_limit(limit, || step.apply(input)) {
                        (Ok(output), _) => output,
                        (Err(_), true) if !may_cut => return Err(size.refusal()),
                        (Err(input), true) => {
                            break pieces_of(&input, PIECES_AFTER_GIVING_UP, limit / 2, passed.len(), position);
                        }
                        (Err(input), false) => {
                            break cut(&input, input.bytes()).unwrap_or_else(|| {
                                let rejects = || matches!(link, Link::Rejecting(..)).then(|| step.reject(&input));
                                let rejected = with_output_limit(limit, rejects).0.flatten();
                                State::Declined(*number, input, rejected)
                            });
                        }
                    }
                }
            };
            let new_columns = output.columns.iter().skip(width).map(|column| column.get_buffer_memory_size());
            added = if bytes > 0 { 0 } else { added } + new_columns.sum::<usize>();
            batch = Some(output);
            passed.push(rows);
        };
        Ok(Progress { passed, position, state })
    }

    /// `None` unless the run is profiled.
    fn meter_at(&self, link: usize) -> Option<&Meter> {
        self.steps[link..]
            .iter()
            .take(2)
            .find_map(|link| match link {
                Link::Handover { from, .. } => Some(from),
                _ => None,
            })
            .or_else(|| match self.steps.last() {
                Some(Link::Handover { to, .. }) => Some(to),
                _ => None,
            })
    }

    /// `None` if a batch of these `bytes` goes on whole.
    fn cut(&self, batch: &Batch, bytes: usize, link: usize, position: Position) -> Option<State<T>> {
        let piece_bytes = self.size.piece_bytes();
        (bytes > self.size.most_bytes && self.size.may_cut(batch))
            .then(|| pieces_of(batch, bytes.div_ceil(piece_bytes), piece_bytes, link, position))
    }
}

/// They have equal numbers of rows. One that is still too large will be cut again.
fn pieces_of<T>(batch: &Batch, count: usize, bytes_each: usize, link: usize, position: Position) -> State<T> {
    let rows = batch.rows.div_ceil(count);
    let tasks = (0..batch.rows).step_by(rows).map(|from| {
        let piece = batch.slice(from, rows.min(batch.rows - from));
        Task { morsel: Morsel::lazy(bytes_each, || Ok(piece)), link, position: position + from as Position }
    });
    State::Deferred(tasks.collect())
}

impl<T> Progress<T> {
    fn deferring(tasks: &mut Vec<Task>) -> Option<Result<Self>> {
        let position = tasks.first()?.position;
        Some(Ok(Self { passed: vec![], position, state: State::Deferred(std::mem::take(tasks)) }))
    }
}
