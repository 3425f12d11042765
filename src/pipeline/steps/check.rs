//! Workers part the rows that break a rule from the others. PHP gets just those, in order.

use arrow_array::BooleanArray;
use arrow_array::cast::AsArray;
use arrow_buffer::BooleanBuffer;
use async_stream::try_stream;
use futures::TryStreamExt;

use crate::pipeline::context::Flow;
use crate::pipeline::stage::{Morsel, Stage};
use crate::plan::Request;
use crate::values::{Batch, Result};

/// The failing rows of a batch, with their positions in it.
type Failing = Option<(Batch, Vec<u32>)>;

pub fn run(stage: Stage, rules: Vec<usize>, step: usize) -> Flow<Morsel> {
    let context = stage.context.clone();
    let mut parts = stage.run(move |batch, _| part(batch, &rules));
    Box::pin(try_stream! {
        let mut first_row = 0;
        while let Some((passing, failing)) = parts.try_next().await? {
            let mut rows = passing.rows;
            if let Some((failing, rejects)) = failing {
                let before = rejects[0] as usize;
                rows += failing.rows;
                let answer = context.host.ask(Request::Step { step, first_row, rejects }, Some(failing)).await;
                if answer.failure.is_some() {
                    yield Morsel::ready(passing.slice(0, before));
                    answer.check()?;
                }
            }
            first_row += rows;
            yield Morsel::ready(passing);
        }
    })
}

fn part(batch: Batch, rules: &[usize]) -> Result<(Batch, Failing)> {
    let holds = rules.iter().fold(BooleanBuffer::new_set(batch.rows), |all, &position| {
        let rule = batch.columns[position].as_boolean();
        let all = &all & rule.values();
        batch.columns[position].nulls().map_or_else(|| all.clone(), |nulls| &all & nulls.inner())
    });
    let positions: Vec<u32> = (!&holds).set_indices().map(|row| row as u32).collect();
    if positions.is_empty() {
        return Ok((batch, None));
    }
    Ok((batch.filter(&BooleanArray::from(holds))?, Some((batch.take(positions.clone())?, positions))))
}
