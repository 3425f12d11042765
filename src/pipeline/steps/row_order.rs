//! Follows the order that a window leaves through the steps after it, so that another over the same keys need not sort.

use crate::operators::RowStep;
use crate::operators::sort::SortKey;
use crate::plan::Step;

/// The columns by which the rows are together, and their order among themselves.
#[derive(Default)]
pub struct RowOrder(Option<(Vec<usize>, Vec<SortKey>)>);

impl RowOrder {
    /// Tells whether the step is a window that finds its rows as it needs them.
    pub fn pass(&mut self, step: &Step) -> bool {
        match step {
            Step::Window(window, _) => {
                let is_sorted = self.0.as_ref().is_some_and(|(partition, order)| {
                    *partition == window.partition && order.starts_with(&window.order)
                });
                if !is_sorted {
                    self.0 = Some((window.partition.clone(), window.order.clone()));
                }
                self.follow(|column| (column != window.position).then_some(column));
                return is_sorted;
            }
            Step::Rows(step) | Step::Rejecting(step) => match step {
                RowStep::Filter(_) => {}
                RowStep::WithColumn { position, .. } => self.follow(|column| (column != *position).then_some(column)),
                RowStep::Select(kept) => self.follow(|column| kept.iter().position(|&other| other == column)),
            },
            _ => self.0 = None,
        }
        false
    }

    /// `moved` gives the new place of a column, if it is still there.
    fn follow(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        self.0 = self.0.take().and_then(|(partition, order)| {
            let order = order.into_iter().map_while(|key| Some(key.at(moved(key.column())?))).collect();
            Some((partition.into_iter().map(&moved).collect::<Option<_>>()?, order))
        });
    }
}
