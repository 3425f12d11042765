//! A window function needs a whole partition, but only one or two columns of it. The other columns wait in a queue, on
//! disk if need be, and get the results in order.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BooleanArray};
use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use super::by_key::together;
use super::sorted_keys::{mark_changes, whole_keys};
use super::top_rows;
use crate::memory::{Reservation, SpillFile, Spilled};
use crate::operators::sort::SortKey;
use crate::operators::window::{Partitions, Window};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::values::{Batch, Error, Result, concat};

/// With `is_sorted`, the rows already come partition by partition, in the window's order.
pub fn run(mut stage: Stage, window: Window, is_sorted: bool, allowance: usize, step: usize) -> Flow<Morsel> {
    let (context, window) = (stage.context.clone(), Arc::new(window));
    if !is_sorted {
        if let Some(top) = window.top_rows() {
            stage = Stage::new(&context, top_rows::run(stage, top, window.clone(), allowance));
        }
        stage = together(stage, window.partition.clone(), window.order.clone(), allowance);
    }
    let queue = Rc::new(RefCell::new(Queue::new(&context, allowance / 8)));
    let keys = [window.partition.clone(), window.order.iter().map(SortKey::column).collect()];
    let (storing, waiting, read) = (queue.clone(), queue.clone(), [window.argument, window.key()]);

    let stores = mark_changes(stage, keys).map(move |marked| {
        let (batch, [starts, changes]) = marked?;
        let mut columns: Vec<ArrayRef> = vec![Arc::new(BooleanArray::new(&starts | &changes, None))];
        columns.extend(read.into_iter().flatten().map(|column| batch.columns[column].clone()));
        let (narrow, bytes) = ((Batch { columns, rows: batch.rows }, [starts]), batch.bytes());
        let file = storing.borrow_mut().make_room(bytes)?;
        Ok(Job::new(if file.is_some() { bytes } else { 0 }, move || match file {
            Some(file) => Ok((Stored::Spilled(file.write(&batch)?), narrow)),
            None => Ok((Stored::Held(batch, bytes), narrow)),
        }))
    });
    let narrow = context.in_order(stores.boxed_local()).map_ok(move |(stored, narrow)| {
        waiting.borrow_mut().batches.push_back(stored);
        narrow
    });

    let what = "The values that a window function reads in one partition";
    let (position, portion_rows) = (window.position, 4 * context.morsel_rows);
    let jobs = whole_keys(&context, narrow.boxed_local(), allowance, window.work_bytes(), what).map_ok(move |wholes| {
        let window = window.clone();
        Job::new(wholes.bytes, move || {
            let (narrow, starts) = wholes.join()?;
            let new_peers = narrow.columns[0].as_boolean().values();
            let (argument, key) = (window.argument.and(narrow.columns.get(1)), window.key().and(narrow.columns.last()));
            let input = Partitions { starts: &starts, new_peers, argument, key };
            window.compute(&input, portion_rows)?.ok_or(Error::Overflow { step, aggregation: 0 })
        })
    });
    let mut computed = context.in_order(jobs.boxed_local());
    Box::pin(try_stream! {
        // Results for the first batch of the queue.
        let (mut pieces, mut piece_rows) = (Vec::new(), 0);
        while let Some(portions) = computed.try_next().await? {
            for mut results in portions {
                while !results.is_empty() {
                    let rows = queue.borrow().first_rows();
                    let missing = rows? - piece_rows;
                    let taken = missing.min(results.len());
                    pieces.push(results.slice(0, taken));
                    (results, piece_rows) = (results.slice(taken, results.len() - taken), piece_rows + taken);
                    if taken == missing {
                        let morsel = queue.borrow_mut().pop(position, std::mem::take(&mut pieces));
                        piece_rows = 0;
                        yield morsel;
                    }
                }
            }
        }
    })
}

struct Queue {
    context: Rc<Context>,
    batches: VecDeque<Stored>,
    share: Reservation,
    allowance: usize,
    file: Option<Arc<SpillFile>>,
}

enum Stored {
    /// With the bytes that it adds to the share.
    Held(Batch, usize),
    Spilled(Spilled),
}

impl Queue {
    fn new(context: &Rc<Context>, allowance: usize) -> Self {
        Self {
            context: context.clone(),
            batches: VecDeque::new(),
            share: context.budget.reservation(),
            allowance,
            file: None,
        }
    }

    /// Gives the file for a batch of this size, unless it can stay in memory.
    fn make_room(&mut self, bytes: usize) -> Result<Option<Arc<SpillFile>>> {
        if self.share.bytes() <= self.allowance {
            self.share.set(self.share.bytes() + bytes);
            return Ok(None);
        }
        if self.file.is_none() {
            self.file = Some(SpillFile::create(self.context.spill_directory.as_path())?);
        }
        Ok(self.file.clone())
    }

    fn first_rows(&self) -> Result<usize> {
        match self.batches.front() {
            Some(Stored::Held(Batch { rows, .. }, _) | Stored::Spilled(Spilled { rows, .. })) => Ok(*rows),
            None => Err(Error::internal("a window has results to spare")),
        }
    }

    /// The first batch, with these results at `position`.
    fn pop(&mut self, position: usize, results: Vec<ArrayRef>) -> Morsel {
        let complete = move |batch: Batch| Ok(batch.with_column(position, concat(&results)?));
        match self.batches.pop_front().expect("it had a first batch") {
            Stored::Held(batch, bytes) => {
                self.share.set(self.share.bytes() - bytes);
                Morsel::lazy(bytes, move || complete(batch))
            }
            Stored::Spilled(spilled) => Morsel::lazy(spilled.bytes(), move || complete(spilled.read()?)),
        }
    }
}
