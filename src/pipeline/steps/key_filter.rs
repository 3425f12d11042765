//! Drops rows that a join further on would drop, by the keys of inputs that have run before.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::hashing::KeyTest;
use crate::pipeline::stage::{Link, Stage};
use crate::plan::{KeyFilters, Request};
use crate::values::{Batch, Result};

/// A filter that keeps nearly every row rests for so many batches. Sorted data may then be another matter.
const REST_BATCHES: usize = 31;

/// PHP is asked just before the source starts, and runs the inputs that have not run by then.
pub async fn run(mut stage: Stage, filters: KeyFilters, step: usize) -> Result<Stage> {
    let mut tests = Vec::new();
    for (number, &column) in filters.columns.iter().enumerate() {
        let answer = stage.context.host.ask(Request::KeyFilter { step, number }, None).await;
        answer.check()?;
        tests.extend(answer.key_filter.map(|filter| KeyTest { column, filter }));
    }
    if filters.reach_scan {
        stage.context.key_tests.borrow_mut().extend(tests.iter().cloned());
    }
    let tests: Vec<_> = tests.into_iter().map(|test| (test, AtomicUsize::new(0))).collect();
    stage.push(Link::Other(Box::new(move |batch| tests.iter().try_fold(batch, apply))));
    Ok(stage)
}

fn apply(batch: Batch, (test, rest): &(KeyTest, AtomicUsize)) -> Result<Batch> {
    if batch.rows == 0 || rest.fetch_update(Relaxed, Relaxed, |batches| batches.checked_sub(1)).is_ok() {
        return Ok(batch);
    }
    let rows = test.filter.select(&batch.columns[test.column]);
    if KeyTest::pays(rows.len(), batch.rows) {
        return batch.take(rows);
    }
    rest.store(REST_BATCHES, Relaxed);
    Ok(batch)
}
