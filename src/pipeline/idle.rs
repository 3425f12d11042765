//! Gives freed memory back to the system once large runs have stopped coming. Doing so at the end of each would make
//! the next one touch fresh pages. So a thread waits for a pause; it starts with the first large run.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Once};
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use super::pool;
use crate::memory::{PerProcess, release, share_empty_pages, with_signals_blocked};

/// Memory goes back after one whole such period without a large run.
const PAUSE: Duration = Duration::from_millis(500);

type Pools = Vec<Arc<ThreadPool>>;

/// Held while memory goes back, and during a fork: a child of that moment would find the allocator busy for ever.
static TURN: AtomicBool = AtomicBool::new(false);

thread_local! {
    static TIMER: RefCell<Option<PerProcess<SyncSender<Pools>>>> = const { RefCell::new(None) };
}

/// Says that much memory is in use, or has just been freed.
pub fn release_after_pause() {
    // PHP may free its last objects after the thread's own values have gone.
    _ = TIMER.try_with(|timer| {
        let mut timer = timer.borrow_mut();
        if timer.as_ref().and_then(PerProcess::get).is_none() {
            *timer = start().map(PerProcess::new);
        }
        if let Some(timer) = timer.as_ref().and_then(PerProcess::get) {
            // One that waits in the channel says the same.
            _ = timer.try_send(pool::started());
        }
    });
}

fn start() -> Option<SyncSender<Pools>> {
    static FORK_HANDLERS: Once = Once::new();
    // SAFETY: the handlers touch one atomic and sleep, which is allowed on either side of a fork.
    FORK_HANDLERS.call_once(|| _ = unsafe { libc::pthread_atfork(Some(take_turn), Some(end_turn), Some(end_turn)) });

    let ((timer, activity), (has_started, started)) = (sync_channel(1), sync_channel(0));
    let builder = thread::Builder::new().name("flow_php-idle".into()).stack_size(256 << 10);
    let work = move || has_started.send(()).map(|()| wait_for_pauses(&activity));
    with_signals_blocked(|| builder.spawn(work)).ok()?;
    // A starting thread takes the allocator's locks, and PHP may fork as soon as the run is over.
    started.recv().ok().map(|()| timer)
}

fn wait_for_pauses(activity: &Receiver<Pools>) {
    while let Ok(mut pools) = activity.recv() {
        thread::sleep(PAUSE);
        while let Ok(latest) = activity.try_recv() {
            pools = latest;
            thread::sleep(PAUSE);
        }
        take_turn();
        for pool in pools {
            pool.broadcast(|_| share_empty_pages());
        }
        release();
        end_turn();
    }
}

extern "C" fn take_turn() {
    while TURN.swap(true, Ordering::Acquire) {
        thread::sleep(Duration::from_millis(1));
    }
}

extern "C" fn end_turn() {
    TURN.store(false, Ordering::Release);
}
