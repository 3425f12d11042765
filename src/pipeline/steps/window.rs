//! A window function needs a whole partition, but only one column of it. The other columns wait in a queue, on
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
use crate::memory::{Reservation, SpillFile, Spilled};
use crate::operators::sort::SortKey;
use crate::operators::window::{Partitions, Window};
use crate::pipeline::context::{Context, Flow, Job};
use crate::pipeline::stage::{Morsel, Stage};
use crate::values::{Batch, Error, Result};

pub fn run(stage: Stage, window: Window, allowance: usize, step: usize) -> Flow<Morsel> {
    let (context, window) = (stage.context.clone(), Arc::new(window));
    let queue = Rc::new(RefCell::new(Queue::new(&context, allowance / 8)));
    let keys = [window.partition.clone(), window.order.iter().map(SortKey::column).collect()];
    let sorted = together(stage, window.partition.clone(), window.order.clone(), allowance);
    let (waiting, argument) = (queue.clone(), window.argument);

    let narrow = mark_changes(sorted, keys).map(move |marked| {
        let (batch, [starts, changes]) = marked?;
        let mut columns: Vec<ArrayRef> = vec![Arc::new(BooleanArray::new(&starts | &changes, None))];
        columns.extend(argument.map(|argument| batch.columns[argument].clone()));
        let rows = batch.rows;
        waiting.borrow_mut().push(batch)?;
        Ok((Batch { columns, rows }, [starts]))
    });

    let what = "The values that a window function reads in one partition";
    let position = window.position;
    let jobs = whole_keys(&context, narrow.boxed_local(), allowance, what).map_ok(move |wholes| {
        let window = window.clone();
        Job::new(wholes.bytes, move || {
            let (narrow, starts) = wholes.join()?;
            let new_peers = narrow.columns[0].as_boolean().values();
            let results =
                window.compute(&Partitions { starts: &starts, new_peers, argument: narrow.columns.get(1) })?;
            results.ok_or(Error::Overflow { step, aggregation: 0 })
        })
    });
    let mut computed = context.in_order(jobs.boxed_local());
    Box::pin(try_stream! {
        while let Some(results) = computed.try_next().await? {
            let mut done = 0;
            while done < results.len() {
                let popped = queue.borrow_mut().pop(results.len() - done);
                let batch = popped?;
                let results = results.slice(done, batch.rows);
                done += batch.rows;
                yield Morsel::ready(batch.with_column(position, results));
            }
        }
    })
}

struct Queue {
    context: Rc<Context>,
    /// Each with the bytes that it adds to the share.
    batches: VecDeque<(Stored, usize)>,
    share: Reservation,
    allowance: usize,
    file: Option<Arc<SpillFile>>,
}

enum Stored {
    Held(Batch),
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

    fn push(&mut self, batch: Batch) -> Result<()> {
        if self.share.bytes() <= self.allowance {
            let bytes = batch.bytes();
            self.share.set(self.share.bytes() + bytes);
            self.batches.push_back((Stored::Held(batch), bytes));
            return Ok(());
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(SpillFile::create(self.context.spill_directory.as_path())?),
        };
        self.batches.push_back((Stored::Spilled(file.write(&batch)?), 0));
        Ok(())
    }

    /// The first batch, or its first `most_rows`.
    fn pop(&mut self, most_rows: usize) -> Result<Batch> {
        let (stored, bytes) =
            self.batches.pop_front().ok_or_else(|| Error::internal("a window has results to spare"))?;
        let batch = match stored {
            Stored::Held(batch) => batch,
            Stored::Spilled(spilled) => spilled.read()?,
        };
        if batch.rows > most_rows {
            self.batches.push_front((Stored::Held(batch.slice(most_rows, batch.rows - most_rows)), bytes));
            return Ok(batch.slice(0, most_rows));
        }
        self.share.set(self.share.bytes() - bytes);
        Ok(batch)
    }
}
