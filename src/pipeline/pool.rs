//! The worker threads. They start when a run first has enough work for them, and serve every later run.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::memory::{PerProcess, with_signals_blocked};
use crate::values::{Error, Result};

/// As much as a main thread has: kernels and the Parquet crate recurse over nested types.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Thread-safe PHP serves requests on several threads, and one request must not queue behind another's jobs.
    static POOLS: RefCell<Vec<PerProcess<Arc<ThreadPool>>>> = const { RefCell::new(Vec::new()) };
}

/// Zero stands for the cores that this process may use.
pub fn resolve_threads(threads: usize) -> usize {
    // Finding out reads several files, which would be most of the time of a small run.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    if threads > 0 { threads } else { *CORES }
}

pub fn with_threads(threads: usize) -> Result<Arc<ThreadPool>> {
    POOLS.with_borrow_mut(|pools| {
        if let Some(pool) = pools.iter().filter_map(PerProcess::get).find(|pool| pool.current_num_threads() == threads)
        {
            return Ok(pool.clone());
        }
        let pool = Arc::new(start(threads)?);
        pools.push(PerProcess::new(pool.clone()));
        Ok(pool)
    })
}

/// The calling thread's pools.
pub fn started() -> Vec<Arc<ThreadPool>> {
    POOLS.try_with(|pools| pools.borrow().iter().filter_map(PerProcess::get).cloned().collect()).unwrap_or_default()
}

fn start(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .thread_name(|number| format!("flow-{number}"))
        .panic_handler(drop);
    with_signals_blocked(|| builder.build()).map_err(|cause| Error::Io {
        message: format!("Cannot start {threads} worker threads: {cause}. Ask for fewer with FLOW_THREADS."),
    })
}

#[cfg(test)]
mod tests {
    use super::with_threads;

    #[test]
    fn each_calling_thread_keeps_workers_of_its_own() {
        let worker = || with_threads(1).unwrap().install(|| std::thread::current().id());
        let (first, other) = (worker(), std::thread::spawn(worker).join().unwrap());
        assert_eq!(first, worker());
        assert_ne!(first, other);
    }
}
