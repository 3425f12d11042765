//! Takes left batches past a table with a condition. A job stops once it has enough candidates, and the rows that it
//! did not get to become further jobs. The pairs that a kernel declines go to PHP.

use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::cast::AsArray;
use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use crate::operators::join::{ConditionTable, Pairs};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::Morsel;
use crate::plan::Request;
use crate::values::{Batch, Result};

/// A job's candidates, in morsels.
const CANDIDATE_MORSELS: usize = 4;
/// The rows that a job leaves over are cut into no more pieces, as the later ones may have far fewer candidates.
const MOST_PIECES: usize = 16;

/// Which rows of a left batch have had a match in an earlier table.
pub type Found = Arc<Mutex<Vec<bool>>>;

/// One pass of the left rows over one table.
pub struct Pass {
    table: Arc<ConditionTable>,
    is_last: bool,
    morsel_rows: usize,
    most_bytes: usize,
}

/// Rows of a left batch, from the row `offset` on.
struct Left {
    rows: Batch,
    found: Found,
    offset: usize,
}

pub struct Probed {
    left: Left,
    pairs: Pairs,
    state: State,
}

enum State {
    Declined(Batch),
    /// Few and narrow, so they were gathered while the left rows were in the cache.
    Joined(Batch),
    Settled,
}

impl Pass {
    pub fn new(context: &Context, table: Arc<ConditionTable>, is_last: bool) -> Arc<Self> {
        Arc::new(Self { table, is_last, morsel_rows: context.morsel_rows, most_bytes: context.batch_size().most_bytes })
    }

    pub fn probe(&self, rows: Batch, found: Found) -> Result<Probed> {
        self.probe_from(Left { rows, found, offset: 0 })
    }

    /// The output for each probed batch.
    pub fn emit(self: Arc<Self>, context: Rc<Context>, step: usize, mut probed: Flow<Probed>) -> Flow<Morsel> {
        Box::pin(try_stream! {
            while let Some(Probed { left, mut pairs, mut state }) = probed.try_next().await? {
                let mut failure = Ok(());
                while let State::Declined(batch) = state {
                    let answer = context.host.ask(Request::Step { step, first_row: 0, rejects: vec![] }, Some(batch)).await;
                    answer.batch.iter().for_each(|verdicts| pairs.accept(verdicts.columns[0].as_boolean()));
                    failure = answer.check();
                    if failure.is_err() {
                        pairs.stop();
                    }
                    state = self.finish(&left, &mut pairs)?;
                }
                let done = pairs.left_count();
                if let State::Joined(batch) = state {
                    yield Morsel::ready(batch);
                } else {
                    let pairs = Arc::new(pairs);
                    for portion in pairs.portions(self.morsel_rows, self.most_bytes) {
                        let pairs = pairs.clone();
                        yield Morsel::of_rows(portion.len(), move || pairs.gather(portion));
                    }
                }
                failure?;

                if done < left.rows.rows {
                    let probed = context.in_order(self.clone().remaining(left, done));
                    let mut output = self.clone().emit(context.clone(), step, probed);
                    while let Some(morsel) = output.try_next().await? {
                        yield morsel;
                    }
                }
            }
        })
    }

    /// Jobs for the rows after the `done` ones, each with a little fewer rows than those.
    fn remaining(self: Arc<Self>, left: Left, done: usize) -> Flow<Job<Probed>> {
        let (count, bytes) = (left.rows.rows, self.most_candidates() * 2 * size_of::<u32>());
        let piece_rows = (done - done / 4).max((count - done).div_ceil(MOST_PIECES));
        let jobs = (done..count).step_by(piece_rows).map(move |from| {
            let (pass, rows) = (self.clone(), left.rows.slice(from, piece_rows.min(count - from)));
            let piece = Left { rows, found: left.found.clone(), offset: left.offset + from };
            Ok(Job::new(bytes, move || pass.probe_from(piece)))
        });
        stream::iter(jobs).boxed_local()
    }

    fn most_candidates(&self) -> usize {
        (CANDIDATE_MORSELS * self.morsel_rows).min(self.most_bytes / size_of::<u64>()).max(1)
    }

    fn probe_from(&self, left: Left) -> Result<Probed> {
        let mut pairs = self.table.candidates(&left.rows, self.most_candidates())?;
        let state = self.finish(&left, &mut pairs)?;
        Ok(Probed { left, pairs, state })
    }

    fn finish(&self, left: &Left, pairs: &mut Pairs) -> Result<State> {
        if let Some(declined) = pairs.test()? {
            return Ok(State::Declined(declined));
        }
        {
            let mut found = left.found.lock().unwrap_or_else(PoisonError::into_inner);
            let rows = found.len().max(left.offset + left.rows.rows);
            found.resize(rows, false);
            pairs.settle(&mut found[left.offset..], self.is_last);
        }
        match pairs.portions(self.morsel_rows.max(left.rows.rows), self.most_bytes).len() {
            1 => pairs.gather(pairs.all()).map(State::Joined),
            _ => Ok(State::Settled),
        }
    }
}
