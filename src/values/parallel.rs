use rayon::prelude::*;

use super::{Meter, Result};

/// Shares the items among the workers when it is called by one. Elsewhere a parallel iterator would start rayon's
/// global pool, which does not survive a fork.
pub fn map_in_parallel<Item: Send, T: Send>(
    items: Vec<Item>,
    work: impl Fn(Item) -> Result<T> + Send + Sync,
) -> Result<Vec<T>> {
    match rayon::current_thread_index() {
        Some(_) => {
            // Each item is charged where it runs, and the wait for the others is not.
            let meter = Meter::running();
            let _pause = Meter::default().scope();
            items.into_par_iter().with_max_len(1).map(|item| meter.charge(|| work(item))).collect()
        }
        None => items.into_iter().map(work).collect(),
    }
}
