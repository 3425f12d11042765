//! Each step of a plan as a stream: it takes the stage before it, drives its operator, and spills if it must.

mod aggregate;
mod by_key;
mod by_leading;
mod check;
mod expand;
mod join;
mod join_condition;
mod key_filter;
mod row_order;
mod scan;
mod sink;
mod slice;
mod sorted_keys;
mod sorter;
mod top_rows;
mod window;

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::Int64Array;
use futures::{StreamExt, TryStreamExt};

use row_order::RowOrder;
use sorter::Sorter;

use super::context::{Context, Flow};
use super::stage::{Link, Morsel, Stage};
use crate::plan::{Slice, Source, Step};
use crate::values::{Batch, Meter};

/// Nothing runs until the result is polled. A profiled run has `meters` for its source and then for each step.
pub fn connect(context: &Rc<Context>, source: Source, steps: Vec<Step>, meters: &[Meter]) -> Flow<Batch> {
    let mut stage = Stage::new(context, scan::morsels(context, source));
    let mut has_rejects = false;
    let (kept_from, count) = (batches_kept_from(context, &steps), steps.len());
    let mut order = RowOrder::default();
    let mut is_link = false;
    for (number, step) in steps.into_iter().enumerate() {
        stage = hand_over(stage, meters.get(number..).unwrap_or_default(), is_link);
        is_link = matches!(step, Step::Rows(_) | Step::Rejecting(_));
        let _scope = meters.get(number + 1).map(Meter::scope);
        let is_sorted = order.pass(&step);
        stage.keeps_batches = number >= kept_from;
        // Once PHP has judged a morsel's rejects, the rest of its stage runs on this thread. So that stage ends early.
        if !is_link && std::mem::take(&mut has_rejects) {
            stage = Stage::new(context, stage.batches().map_ok(Morsel::ready).boxed_local());
        }
        stage.keeps_batches = number >= kept_from;
        let morsels = match step {
            Step::Rows(step) => {
                stage.push(Link::Rows(number, step));
                continue;
            }
            Step::Rejecting(step) => {
                stage.push(Link::Rejecting(number, step));
                has_rejects = true;
                continue;
            }
            Step::Check(rules) => check::run(stage, rules, number),
            Step::Slice(slice) => slice::run(stage, slice),
            Step::Expand(lists) => expand::run(stage, lists),
            Step::Aggregate(group_by, spilling) => {
                aggregate::run(stage, group_by, context.allowance(&spilling), number)
            }
            Step::Sort { by, limit, spilling } => {
                let sorter =
                    Sorter::new(context, by, context.allowance(&spilling)).with_limit(limit.unwrap_or(usize::MAX));
                let keyer = sorter.keyer();
                let sorted = sorter.sort(stage.run(move |batch, _| keyer(batch)));
                match limit {
                    // Drained, as the steps before must run even if no row is wanted.
                    Some(limit) => slice::run(
                        Stage::new(context, sorted),
                        Slice { offset: 0, limit: Some(limit), drain: limit == 0 },
                    ),
                    None => sorted,
                }
            }
            Step::Distinct(keys, spilling) => by_key::distinct(stage, keys, context.allowance(&spilling)),
            Step::Repartition(keys, spilling) => by_key::repartition(stage, keys, context.allowance(&spilling)),
            Step::Join(join, spilling) => {
                stage = Stage::later(context, join::run(stage, join, spilling, number));
                continue;
            }
            Step::KeyFilters(filters) => {
                stage = Stage::later(context, key_filter::run(stage, filters, number));
                continue;
            }
            Step::RowNumber { first: mut next, position } => {
                let numbered = stage.batches().map_ok(move |batch| {
                    let (numbers, position) = (next..next + batch.rows as i64, position.unwrap_or(batch.columns.len()));
                    next = numbers.end;
                    Morsel::ready(batch.with_column(position, Arc::new(Int64Array::from_iter_values(numbers))))
                });
                numbered.boxed_local()
            }
            Step::Window(window, spilling) => {
                window::run(stage, window, is_sorted, context.allowance(&spilling), number)
            }
            Step::Write(write) => sink::run(stage, write, number),
        };
        stage = Stage::new(context, morsels);
    }
    stage.keeps_batches = count >= kept_from;
    hand_over(stage, meters.get(count..).unwrap_or_default(), is_link).batches()
}

/// Ends the step of the first of the `meters`. Unless that `is_link`, it has made the stage.
fn hand_over(stage: Stage, meters: &[Meter], is_link: bool) -> Stage {
    let Some(from) = meters.first().cloned() else { return stage };
    let mut stage = if is_link { stage } else { stage.metered(from.clone()) };
    stage.push(Link::Handover { from, to: meters.get(1).cloned().unwrap_or_default() });
    stage
}

/// The first step whose batches reach PHP as they are: those of `repartition()`, or those that PHP has fed.
fn batches_kept_from(context: &Context, steps: &[Step]) -> usize {
    let setting = steps.iter().enumerate().rev().find_map(|(number, step)| match step {
        Step::Repartition(..) => Some(number + 1),
        Step::Aggregate(..) | Step::Sort { .. } | Step::Join(..) | Step::Window(..) => Some(usize::MAX),
        Step::Write(write) if !write.layout.pass_on => Some(usize::MAX),
        _ => None,
    });
    setting.unwrap_or(if context.lockstep { 0 } else { usize::MAX })
}
