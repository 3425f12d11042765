//! The worker threads. They start when a run first has enough work for them, and serve every later run.

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::values::{Error, Result};

/// As much as a main thread has: kernels and the Parquet crate recurse over nested types.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Thread-safe PHP serves requests on several threads, and one request must not queue behind another's jobs.
    static POOLS: RefCell<Vec<PerProcess<Arc<ThreadPool>>>> = const { RefCell::new(Vec::new()) };
}

/// A handle on threads. A forked child inherits it without them, and may neither use nor drop it.
pub struct PerProcess<T> {
    process: u32,
    value: Option<T>,
}

impl<T> PerProcess<T> {
    pub fn new(value: T) -> Self {
        Self { process: std::process::id(), value: Some(value) }
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref().filter(|_| self.process == std::process::id())
    }
}

impl<T> Drop for PerProcess<T> {
    fn drop(&mut self) {
        if self.get().is_none() {
            std::mem::forget(self.value.take());
        }
    }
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
