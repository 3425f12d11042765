//! Finds where keys change in sorted rows.

use std::rc::Rc;

use arrow_buffer::BooleanBuffer;
use async_stream::try_stream;
use futures::{StreamExt, TryStreamExt};

use crate::operators::changes::Changes;
use crate::pipeline::context::{Context, Flow};
use crate::pipeline::stage::Stage;
use crate::values::{Batch, Result};

/// Each batch with the rows at which each set of keys changes.
pub type Marked<const SETS: usize> = (Batch, [BooleanBuffer; SETS]);

/// Rows in which no key is cut short.
pub struct WholeKeys {
    pieces: Vec<Batch>,
    /// Where each key starts, and the last ends.
    starts: Vec<usize>,
    pub bytes: usize,
}

impl WholeKeys {
    pub fn join(self) -> Result<(Batch, Vec<usize>)> {
        Ok((Batch::concat(&self.pieces)?, self.starts))
    }
}

pub fn mark_changes<const SETS: usize>(sorted: Stage, keys: [Vec<usize>; SETS]) -> Flow<Marked<SETS>> {
    let mut changes = keys.clone().map(Changes::new);
    let marked = sorted.run(move |batch, _| {
        let marks: Result<Vec<_>> = keys.iter().map(|keys| Changes::within(&batch, keys)).collect();
        Ok((batch, marks?))
    });
    let completed = marked.map(move |marked| {
        let (batch, within) = marked?;
        let marks = changes.iter_mut().zip(within).map(|(changes, within)| changes.complete(&batch, within));
        let marks: Vec<_> = marks.collect::<Result<_>>()?;
        Ok((batch, marks.try_into().expect("there are marks for each set")))
    });
    completed.boxed_local()
}

/// `work_bytes` is what the step will need for each row, beside the row itself.
pub fn whole_keys(
    context: &Rc<Context>,
    mut sorted: Flow<Marked<1>>,
    allowance: usize,
    work_bytes: usize,
    what: &'static str,
) -> Flow<WholeKeys> {
    let mut share = context.budget.reservation();
    let size = move |batch: &Batch| batch.bytes() + batch.rows * work_bytes;
    Box::pin(try_stream! {
        // The rows of the last key so far.
        let (mut held, mut held_rows) = (Vec::new(), 0);
        while let Some((mut batch, [changes])) = sorted.try_next().await? {
            let earlier = (held_rows > 0).then_some(0);
            let starts: Vec<_> = earlier.into_iter().chain(changes.set_indices().map(|start| held_rows + start)).collect();
            if let [_, .., last] = starts[..] {
                let last = last - held_rows;
                held.push(batch.slice(0, last));
                let bytes = held.iter().map(size).sum();
                yield WholeKeys { pieces: std::mem::take(&mut held), starts, bytes };
                (batch, held_rows) = (batch.slice(last, batch.rows - last), 0);
                share.set(0);
            }
            share.require(share.bytes() + size(&batch), allowance, what)?;
            held_rows += batch.rows;
            held.push(batch);
        }
        if held_rows > 0 {
            yield WholeKeys { pieces: held, starts: vec![0, held_rows], bytes: share.bytes() };
        }
    })
}
