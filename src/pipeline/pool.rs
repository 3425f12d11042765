//! The worker threads. They start when a run first has enough work for them, and serve every later run.

use std::cell::RefCell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::rc::Rc;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::values::{Error, Result};

/// As much as a main thread has: kernels and the Parquet crate recurse over nested types.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Thread-safe PHP serves requests on several threads, and one request must not queue behind another's jobs.
    static POOLS: RefCell<Vec<Pool>> = const { RefCell::new(Vec::new()) };
}

struct Pool {
    /// A forked child inherits a pool without its threads, and may neither use nor stop it.
    process: u32,
    workers: ManuallyDrop<Rc<ThreadPool>>,
}

impl Drop for Pool {
    fn drop(&mut self) {
        if self.process == std::process::id() {
            // SAFETY: the field is dropped only here, and never used again.
            unsafe { ManuallyDrop::drop(&mut self.workers) };
        }
    }
}

/// Zero stands for the cores that this process may use.
pub fn resolve_threads(threads: usize) -> usize {
    // Finding out reads several files, which would be most of the time of a small run.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    if threads > 0 { threads } else { *CORES }
}

pub fn with_threads(threads: usize) -> Result<Rc<ThreadPool>> {
    let process = std::process::id();
    POOLS.with_borrow_mut(|pools| {
        pools.retain(|pool| pool.process == process);
        if let Some(pool) = pools.iter().find(|pool| pool.workers.current_num_threads() == threads) {
            return Ok(Rc::clone(&pool.workers));
        }
        let workers = Rc::new(start(threads)?);
        pools.push(Pool { process, workers: ManuallyDrop::new(workers.clone()) });
        Ok(workers)
    })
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

/// New threads inherit the mask, so PHP's signal handlers run only on PHP's own thread.
pub fn with_signals_blocked<T>(start_threads: impl FnOnce() -> T) -> T {
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `all`, and `pthread_sigmask` then initialises `before`.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let started = start_threads();
    // SAFETY: `before` was initialised above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut()) };
    started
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
