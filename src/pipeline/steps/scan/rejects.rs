//! Has PHP judge the records that a reader has set aside, in the order of the file. Most are rejects, but one may be a
//! row in a spelling that only PHP reads. So a block's rows reach the steps only after that, as morsels of their own.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;

use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt, stream};

use crate::formats::blocks::Decoded;
use crate::formats::rejects::{Checked, with_lines_added};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::Morsel;
use crate::plan::{Checks, Request};
use crate::values::{Batch, Error, Result};

/// The most records that PHP holds at once.
const JUDGED_AT_ONCE: usize = 1024;

/// PHP reads about this many rows in the time of one request. In lockstep, where each record takes one, a block with
/// more of them than that pays for is left to PHP.
const ROWS_PER_REQUEST: usize = 32;

/// A file's number and one of its blocks, or `None` if PHP reads all of it.
pub type Blocks = Flow<Job<(usize, Option<Decoded>)>>;

pub fn run(context: Rc<Context>, blocks: Blocks, Checks { lockstep, places: has_places, .. }: Checks) -> Flow<Morsel> {
    let mut blocks = context.in_order(blocks);
    Box::pin(try_stream! {
        let (mut current, mut lines_above) = (0, 0);
        while let Some((file, block)) = blocks.try_next().await? {
            if std::mem::replace(&mut current, file) != file {
                lines_above = 0;
            }
            let mut batches = match block {
                None => read(context.clone(), file, None, None),
                Some(Decoded::Nothing) => continue,
                Some(Decoded::Declined(range)) => read(context.clone(), file, Some(range), None),
                Some(Decoded::DeclinedAfter(range, before)) => read(context.clone(), file, Some(range), Some(before)),
                Some(Decoded::Rows(batch)) => stream::iter([Ok(batch)]).boxed_local(),
                Some(Decoded::Checked(Checked { rows, range, records_before, rejects, places, lines })) => {
                    let judge = Judge { context: context.clone(), file, lines_above, lockstep };
                    let rows = rows.map(|rows| if has_places { with_lines_added(rows, |_| lines_above as i64) } else { rows });
                    lines_above += lines;
                    match rows.filter(|rows| !lockstep || places.len() <= ROWS_PER_REQUEST + rows.rows / ROWS_PER_REQUEST) {
                        Some(rows) => judge.run(rows, rejects, places),
                        None => read(context.clone(), file, Some(range), records_before),
                    }
                }
            };
            while let Some(batch) = batches.try_next().await? {
                // Nothing is read ahead of a morsel that has no size.
                yield if lockstep { Morsel::lazy(0, || Ok(batch)) } else { Morsel::ready(batch) };
            }
        }
    })
}

fn read(context: Rc<Context>, file: usize, range: Option<Range<u64>>, records_before: Option<u64>) -> Flow<Batch> {
    Box::pin(try_stream! {
        let mut request = Request::read(file, range, records_before);
        loop {
            let answer = context.host.ask(std::mem::replace(&mut request, Request::More), None).await;
            answer.check()?;
            let Some(batch) = answer.batch else { break };
            yield batch;
        }
    })
}

struct Judge {
    context: Rc<Context>,
    file: usize,
    lines_above: usize,
    lockstep: bool,
}

impl Judge {
    fn run(self, rows: Batch, rejects: Batch, places: Vec<usize>) -> Flow<Batch> {
        let Self { context, file, lines_above, lockstep } = self;
        let at_once = if lockstep { 1 } else { JUDGED_AT_ONCE };
        context.progress.rows.fetch_add(rows.rows, Relaxed);
        Box::pin(try_stream! {
            let mut given = 0;
            for (number, places) in places.chunks(at_once).enumerate() {
                if lockstep {
                    yield rows.slice(given, places[0] - given);
                    given = places[0];
                }
                let records = rejects.slice(number * at_once, places.len());
                let answer = context.host.ask(Request::Judge { file, lines_above }, Some(records)).await;
                answer.check()?;
                if let (Some(accepted), Some(which)) = (answer.batch, answer.value) {
                    let which: Vec<usize> = serde_json::from_slice(&which).map_err(Error::internal)?;
                    let places: Vec<usize> = which.into_iter().map(|record| places[record]).collect();
                    yield merge(&rows, &mut given, &accepted, &places)?;
                }
            }
            yield rows.slice(given, rows.rows - given);
        })
    }
}

/// The rows from `given` up to the last place, with the accepted ones at their places.
fn merge(rows: &Batch, given: &mut usize, accepted: &Batch, places: &[usize]) -> Result<Batch> {
    let mut picks = Vec::new();
    for (number, &place) in places.iter().enumerate() {
        picks.extend((std::mem::replace(given, place)..place).map(|row| (0, row)));
        picks.push((1, number));
    }
    Batch::interleave(&[rows, accepted], &picks)
}
