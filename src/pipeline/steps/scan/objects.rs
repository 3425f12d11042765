//! The slices of files in an object store. A request takes far longer than its bytes do, so many objects are being
//! opened, and many portions fetched, ahead of the one that the workers have.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use async_stream::try_stream;
use futures::TryStreamExt;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::reader::{Slice, Wanted};
use crate::formats::remote::{Arrived, OpenRemote, Portion, first_range, unreadable};
use crate::pipeline::context::{Context, Flow};
use crate::store::objects::{Object, ObjectAddress, Task};
use crate::values::{ByteString, Error, Result, from_value};

/// Twice the requests that a bucket has under way, so that a slow one at the front leaves no connection idle.
const MOST_AHEAD: usize = 128;

/// More than this on its way makes no line faster.
const MOST_FETCHED_BYTES: usize = 256 << 20;

/// What the pipeline reads of a file's description.
#[derive(Deserialize)]
struct Located {
    path: ByteString,
    object: ObjectAddress,
}

#[derive(Clone)]
struct Source {
    number: usize,
    path: ByteString,
    object: Arc<Object>,
}

struct Started {
    file: usize,
    bytes: usize,
    fetch: Option<Task<Result<()>>>,
    slices: Vec<Slice>,
}

/// With the number of each one's file.
pub fn slices(
    context: Rc<Context>,
    files: Flow<(usize, Value)>,
    open: Box<OpenRemote>,
    wanted: Wanted,
) -> Flow<(usize, Slice)> {
    let allowance = (context.budget.limit() / 4).min(MOST_FETCHED_BYTES);
    let mut portions = portions(context.clone(), files, open, wanted);
    Box::pin(try_stream! {
        let (mut window, mut end) = (VecDeque::<Started>::new(), None);
        loop {
            for added in 0.. {
                // Waiting for more is worth it while the front is on its way. Otherwise the window only keeps its size.
                let has_room = window.len() < MOST_AHEAD
                    && window.iter().map(|started| started.bytes).sum::<usize>() < allowance / 2
                    && context.budget.has_room();
                let is_due = window.front().is_none_or(|front| {
                    let is_fetching = window.iter().any(|started| started.fetch.is_some());
                    has_room && is_fetching && (added < 2 || front.fetch.as_ref().is_some_and(|task| !task.is_finished()))
                });
                if end.is_some() || !is_due {
                    break;
                }
                let next = portions.try_next().await;
                match next.and_then(|next| next.map(|next| start(&context, next, allowance)).transpose()) {
                    Ok(Some(started)) => window.push_back(started),
                    other => end = Some(other.map(drop)),
                }
            }
            let Some(front) = window.pop_front() else { break };
            if let Some(fetch) = front.fetch {
                fetch.await?;
            }
            for slice in front.slices {
                yield (front.file, slice);
            }
        }
        end.transpose()?;
    })
}

/// A portion that is larger than the allowance goes through a temporary file.
fn start(context: &Context, (source, portion): (Source, Portion), allowance: usize) -> Result<Started> {
    let (Source { number: file, path, object }, Portion { ranges, known, arrived, slices }) = (source, portion);
    let ranges = object.merged(ranges);
    let bytes = ranges.iter().map(|range| (range.end - range.start) as usize).sum();
    if bytes == 0 {
        return Ok(Started { file, bytes, fetch: None, slices });
    }
    let directory = context.spill_directory.as_path();
    let spool = (bytes > allowance.max(1 << 20)).then(|| tempfile::tempfile_in(directory)).transpose();
    let spool = spool.map_err(|cause| Error::io("create a spill file in", directory, &cause))?;
    let share = context.budget.in_flight(if spool.is_some() { 0 } else { bytes });
    let fetch = object.bucket.clone().spawn(async move {
        let mut bytes = object.fetch(ranges, spool).await.map_err(|failure| unreadable(path.as_path(), &failure))?;
        bytes.add(known);
        _ = arrived.set(Arrived { bytes, _share: share });
        Ok(())
    });
    Ok(Started { file, bytes, fetch: Some(fetch), slices })
}

fn portions(
    context: Rc<Context>,
    mut files: Flow<(usize, Value)>,
    open: Box<OpenRemote>,
    mut wanted: Wanted,
) -> Flow<(Source, Portion)> {
    let most_bytes = (context.budget.limit() / 16).max(1 << 20);
    let allowance = (context.budget.limit() / 8).max(1 << 20);
    let opening = {
        let context = context.clone();
        move |(number, file): (usize, Value)| {
            let Located { path, object } = from_value(file.clone())?;
            let object = Object::at(object).map_err(|failure| unreadable(path.as_path(), &failure))?;
            let first = first_range(object.size);
            let share = context.budget.in_flight((first.end - first.start) as usize);
            let task = object.bucket.spawn(open(object.clone(), file, context.key_tests.borrow().clone())?);
            Ok((Source { number, path, object }, task, share))
        }
    };
    Box::pin(try_stream! {
        let (mut window, mut end, mut held) = (VecDeque::new(), None, 0);
        // The first file often has all the rows of a limit.
        let mut ahead = if wanted.take == usize::MAX { MOST_AHEAD } else { 1 };
        while wanted.take > 0 {
            while end.is_none() && window.len() < ahead && held < allowance {
                match files.try_next().await.and_then(|next| next.map(&opening).transpose()) {
                    Ok(Some(next)) => {
                        held += next.2.bytes();
                        window.push_back(next);
                    }
                    other => end = Some(other.map(drop)),
                }
            }
            let Some((source, task, share)) = window.pop_front() else {
                end.transpose()?;
                break;
            };
            for portion in task.await?.portions(&mut wanted, context.morsel_rows, most_bytes)? {
                yield (source.clone(), portion);
            }
            (held, ahead) = (held - share.bytes(), (4 * ahead).min(MOST_AHEAD));
        }
    })
}
