//! The threads that talk to object stores and clusters. They start with the first client.

use std::sync::{Mutex, PoisonError, mpsc};

use tokio::runtime::{Builder, Handle, Runtime};

use crate::memory::{PerProcess, with_signals_blocked};

/// They only encrypt, hash and copy, and more of them would take cores from the workers.
const MOST_THREADS: usize = 4;

/// Parquet's footers are parsed on these threads, which recurses over nested types.
const STACK_BYTES: usize = 8 << 20;

/// That of this process. A forked child starts its own.
pub fn handle() -> Result<Handle, String> {
    static RUNTIME: Mutex<Option<PerProcess<Runtime>>> = Mutex::new(None);

    let mut slot = RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(runtime) = slot.as_ref().and_then(PerProcess::get) {
        return Ok(runtime.handle().clone());
    }
    #[allow(deprecated, reason = "the other provider is a C library that takes minutes to compile")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let (has_started, started) = mpsc::channel();
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(threads).thread_name("flow-network").thread_stack_size(STACK_BYTES).enable_all();
    builder.on_thread_start(move || _ = has_started.send(()));
    let runtime = with_signals_blocked(|| builder.build())
        .map_err(|cause| format!("the threads for its requests cannot start ({cause})"))?;
    // A starting thread takes the allocator's locks, and PHP may fork at any time.
    started.iter().take(threads).for_each(drop);
    let handle = runtime.handle().clone();
    *slot = Some(PerProcess::new(runtime));
    Ok(handle)
}
