use std::pin::Pin;
use std::sync::{Mutex, PoisonError, mpsc};
use std::task::{Context, Poll};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::JoinHandle;

use super::failure::{Outcome, StoreFailure};
use crate::memory::{PerProcess, with_signals_blocked};

/// They only encrypt, hash and copy, and more of them would take cores from the workers.
const MOST_THREADS: usize = 4;

/// Parquet's footers are parsed on these threads, which recurses over nested types.
const STACK_BYTES: usize = 8 << 20;

/// That of this process. A forked child starts its own.
pub fn handle() -> Outcome<Handle> {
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
    builder.worker_threads(threads).thread_name("flow-store").thread_stack_size(STACK_BYTES).enable_all();
    builder.on_thread_start(move || _ = has_started.send(()));
    let runtime = with_signals_blocked(|| builder.build())
        .map_err(|cause| StoreFailure::other(format!("the threads for its requests cannot start ({cause})")))?;
    // A starting thread takes the allocator's locks, and PHP may fork at any time.
    started.iter().take(threads).for_each(drop);
    let handle = runtime.handle().clone();
    *slot = Some(PerProcess::new(runtime));
    Ok(handle)
}

/// Work that goes on by itself, and ends when this is dropped. Any executor may wait for it.
pub struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub(super) fn spawn(runtime: &Handle, work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(runtime.spawn(work))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

impl<T> Future for Task<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<T> {
        // Only dropping this cancels the work, so an error is a panic.
        Pin::new(&mut self.0).poll(context).map(|end| end.unwrap_or_else(|cause| panic!("{cause}")))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.0.abort();
    }
}
