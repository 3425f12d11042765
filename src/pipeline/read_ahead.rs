//! Has workers unpack an archive ahead of its reader. A job unpacks one piece and queues the next job, so none waits,
//! and the jobs that parse get their turn. A reader that finds no piece ready and no worker at it does the work itself.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rayon::ThreadPool;

use super::pool;
use crate::formats::archive::{Archive, Unpacked};
use crate::memory::{Budget, PerProcess, Reservation};
use crate::values::{Result, catch_panic};

/// For the archive that is being parsed. More would only leave the cache.
const CURRENT_BYTES: usize = 2 << 20;
/// For each of those after it. All that is not unpacked by its turn is unpacked by one worker.
const LATER_BYTES: usize = 64 << 20;

pub struct ReadAhead(PerProcess<Arc<Shared>>);

struct Shared {
    state: Mutex<State>,
    has_piece: Condvar,
}

struct State {
    /// `None` while somebody unpacks, and after the end.
    archive: Option<Archive>,
    pieces: VecDeque<Unpacked>,
    has_ended: bool,
    is_queued: bool,
    workers: Option<Workers>,
}

struct Workers {
    pool: Arc<ThreadPool>,
    budget: Arc<Budget>,
    share: Reservation,
    allowance: usize,
}

impl ReadAhead {
    pub fn new(archive: Archive) -> Self {
        let state = State {
            archive: Some(archive),
            pieces: VecDeque::new(),
            has_ended: false,
            is_queued: false,
            workers: None,
        };
        Self(PerProcess::new(Arc::new(Shared { state: Mutex::new(state), has_piece: Condvar::new() })))
    }

    /// `place` counts the archives that are read before it. Returns whether there is a worker for one more.
    pub fn start(&self, threads: usize, budget: &Arc<Budget>, place: usize) -> Result<bool> {
        let threads = pool::resolve_threads(threads);
        let Some(shared) = self.0.get().filter(|_| threads > 1) else { return Ok(false) };
        let allowance = (budget.limit() / 8 / threads).min(if place == 0 { CURRENT_BYTES } else { LATER_BYTES });
        let (pool, share) = (pool::with_threads(threads)?, budget.in_flight(0));
        let mut state = shared.lock();
        state.workers = Some(Workers { pool, budget: budget.clone(), share, allowance });
        shared.queue(&mut state);
        Ok(place + 1 < threads)
    }

    /// `None` if the file is damaged or has changed, and in a forked child.
    pub fn next(&self) -> Option<Unpacked> {
        let shared = self.0.get()?;
        let mut state = shared.lock();
        while state.pieces.is_empty() && !state.has_ended {
            state = match state.archive.take() {
                Some(archive) => shared.unpack(archive, state),
                None => shared.has_piece.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        let piece = state.pieces.pop_front();
        shared.queue(&mut state);
        piece
    }
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        if let Some(shared) = self.0.get() {
            shared.lock().workers = None;
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn unpack<'a>(&'a self, mut archive: Archive, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        drop(state);
        let piece = catch_panic(|| archive.read().ok()).ok().flatten();
        let mut state = self.lock();
        state.has_ended = piece.as_ref().is_none_or(|piece| piece.bytes.is_empty());
        state.archive = (!state.has_ended).then_some(archive);
        state.pieces.extend(piece);
        self.has_piece.notify_one();
        state
    }

    fn queue(self: &Arc<Self>, state: &mut State) {
        let Some(Workers { pool, budget, share, allowance }) = &mut state.workers else { return };
        share.set(state.pieces.iter().map(|piece| piece.bytes.capacity()).sum());
        if state.is_queued || state.archive.is_none() || share.bytes() >= *allowance || !budget.has_room() {
            return;
        }
        state.is_queued = true;
        let shared = self.clone();
        pool.spawn_fifo(move || {
            let mut state = shared.lock();
            state.is_queued = false;
            if state.workers.is_some()
                && let Some(archive) = state.archive.take()
            {
                shared.queue(&mut shared.unpack(archive, state));
            }
        });
    }
}
