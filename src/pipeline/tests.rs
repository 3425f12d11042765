use std::sync::Arc;

use arrow_array::Int64Array;
use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use serde_json::{Value, json};

use super::*;
use crate::plan::{Request, VERSION};
use crate::values::ByteString;

/// Feeds the numbers below `count` through the steps, and returns the first column and how the run ended.
fn run(steps: Value, count: i64, threads: usize, memory_bytes: usize) -> (Vec<i64>, Event) {
    let spill_directory = ByteString(std::env::temp_dir().into_os_string().into_encoded_bytes());
    let settings =
        json!({"threads": threads, "memory_bytes": memory_bytes, "morsel_rows": 7, "spill_directory": spill_directory});
    let plan = json!({"version": VERSION, "settings": settings, "source": {"fed": {"parallel": true}}, "steps": steps});
    let mut pipeline = Pipeline::new(plan.to_string().as_bytes(), None, vec![], false).unwrap();
    let mut input =
        Some(Batch { columns: vec![Arc::new(Int64Array::from_iter_values(0..count))], rows: count as usize });
    let mut output = vec![];
    loop {
        match pipeline.poll() {
            (Event::Rows, Some(batch)) => output.extend(batch.columns[0].as_primitive::<Int64Type>().values()),
            (Event::Request(Request::Input), _) => pipeline.answer(Answer { batch: input.take(), ..Answer::default() }),
            (Event::Waiting, _) => {}
            (end, _) => return (output, end),
        }
    }
}

#[test]
fn rows_keep_their_order_on_any_number_of_threads_and_any_budget() {
    for (threads, memory_bytes) in [(1, usize::MAX), (8, usize::MAX), (8, 1)] {
        let (rows, end) = run(json!([{"rows": {"select": [0]}}]), 5000, threads, memory_bytes);
        assert_eq!(rows, Vec::from_iter(0..5000));
        assert!(matches!(end, Event::Done), "{end:?}");
    }
}

#[test]
fn a_panic_on_a_worker_fails_the_run_and_spares_the_pool() {
    let (_, end) = run(json!([{"rows": {"select": [9]}}]), 100, 3, usize::MAX);
    assert!(matches!(&end, Event::Failed(Error::Internal { message }) if message.contains("out of bounds")), "{end:?}");
    assert_eq!(run(json!([]), 100, 3, usize::MAX).0.len(), 100);
}

#[test]
fn a_sort_merges_more_runs_than_it_can_hold_at_once() {
    let spilling = json!({"enabled": true, "memory_bytes": null, "buckets": 1});
    let by = json!([{"column": 0, "descending": true, "nulls_first": false}]);
    let (rows, end) = run(json!([{"sort": {"by": by, "limit": 4000, "spilling": spilling}}]), 5000, 2, 1);
    assert_eq!(rows, Vec::from_iter((1000..5000).rev()), "{end:?}");
}
