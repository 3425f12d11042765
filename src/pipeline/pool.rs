//! The worker threads. They start when a run first has enough work for them, and serve every later run.

use std::mem::MaybeUninit;
use std::sync::{LazyLock, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::values::{Error, Result};

/// As much as a main thread has: kernels and the Parquet crate recurse over nested types.
const STACK_BYTES: usize = 8 << 20;

/// Keyed by process, because a forked child inherits a pool without its threads.
static POOLS: Mutex<Vec<(u32, &'static ThreadPool)>> = Mutex::new(Vec::new());

/// Zero stands for the cores that this process may use.
pub fn resolve_threads(threads: usize) -> usize {
    // Finding out reads several files, which would be most of the time of a small run.
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    if threads > 0 { threads } else { *CORES }
}

pub fn with_threads(threads: usize) -> Result<&'static ThreadPool> {
    let process = std::process::id();
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    pools.retain(|&(owner, _)| owner == process);
    if let Some(&(_, pool)) = pools.iter().find(|(_, pool)| pool.current_num_threads() == threads) {
        return Ok(pool);
    }
    let builder = ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .thread_name(|number| format!("flow-{number}"))
        .panic_handler(drop);
    let pool = with_signals_blocked(|| builder.build()).map_err(|cause| Error::Io {
        message: format!("Cannot start {threads} worker threads: {cause}. Ask for fewer with FLOW_THREADS."),
    })?;
    let pool = &*Box::leak(Box::new(pool));
    pools.push((process, pool));
    Ok(pool)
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
