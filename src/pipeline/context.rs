use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};
use std::task::Poll;

use async_stream::try_stream;
use futures::StreamExt;
use futures::channel::oneshot;
use futures::stream::LocalBoxStream;

use super::batch_size::BatchSize;
use super::host::Host;
use super::pool;
use crate::hashing::KeyTest;
use crate::memory::{Budget, Reservation};
use crate::plan::{Settings, Spilling};
use crate::values::{ByteString, Error, Meter, Result, catch_panic};

const LARGE_JOB_BYTES: usize = 8 << 20;

/// Items in order. Nothing is taken from it after an error.
pub type Flow<T> = LocalBoxStream<'static, Result<T>>;

/// What the steps of one run share.
pub struct Context {
    pub threads: usize,
    pub morsel_rows: usize,
    /// Whether every job runs on the coordinating thread, so that nothing is read ahead.
    pub lockstep: bool,
    pub budget: Arc<Budget>,
    pub spill_directory: ByteString,
    pub host: Host,
    /// For the source, which starts after they have been fetched.
    pub key_tests: RefCell<Vec<KeyTest>>,
    pub jobs: Arc<Jobs>,
    pub progress: Arc<Progress>,
}

/// What the native readers have got through.
#[derive(Default)]
pub struct Progress {
    pub rows: AtomicUsize,
    pub bytes: AtomicUsize,
}

/// Work for one worker.
pub struct Job<T> {
    /// About how much memory it touches, and holds until its result is taken.
    pub bytes: usize,
    pub work: Box<dyn FnOnce() -> Result<T> + Send>,
}

impl<T> Job<T> {
    pub fn new(bytes: usize, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self { bytes, work: Box::new(work) }
    }
}

struct Started<T> {
    result: oneshot::Receiver<Result<T>>,
    share: Reservation,
}

/// Lets a run call off its jobs.
#[derive(Default)]
pub struct Jobs {
    cancelled: AtomicBool,
    /// Every running job holds this for reading.
    running: RwLock<()>,
}

impl Jobs {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn wait(&self) {
        drop(self.running.write().unwrap_or_else(PoisonError::into_inner));
    }

    fn run<T>(&self, job: Job<T>) -> Result<T> {
        // Only `wait` refuses the lock. Blocking on it could deadlock a job that runs inside another's `join`.
        let running = self.running.try_read();
        if running.is_err() || self.cancelled.load(Relaxed) {
            return Err(Error::internal("the run was cancelled"));
        }
        catch_panic(job.work)?
    }
}

impl Context {
    pub fn new(settings: &Settings, budget: Arc<Budget>, lockstep: bool) -> Rc<Self> {
        Rc::new(Self {
            threads: pool::resolve_threads(settings.threads),
            morsel_rows: settings.morsel_rows.max(1),
            lockstep,
            budget,
            spill_directory: settings.spill_directory.clone(),
            host: Host::default(),
            key_tests: RefCell::default(),
            jobs: Arc::default(),
            progress: Arc::default(),
        })
    }

    /// The bytes that a step may hold before it spills.
    pub fn allowance(&self, spilling: &Spilling) -> usize {
        if spilling.enabled { spilling.memory_bytes.unwrap_or(self.budget.limit()) } else { usize::MAX }
    }

    /// Enough jobs that a worker finds its next one queued while the coordinating thread is busy with a result.
    pub fn read_ahead(&self) -> usize {
        2 * self.threads + 2
    }

    pub fn batch_size(&self) -> BatchSize {
        BatchSize::new(self.morsel_rows, self.budget.limit(), self.read_ahead())
    }

    pub async fn run<T: Send + 'static>(&self, job: Job<T>) -> Result<T> {
        let runs_here = self.runs_here(&job);
        self.start(job, runs_here)?.finish().await
    }

    /// Runs jobs in parallel and gives their results in order. An error of the input comes after those results.
    pub fn in_order<T: Send + 'static>(self: &Rc<Self>, mut jobs: Flow<Job<T>>) -> Flow<T> {
        let context = self.clone();
        Box::pin(try_stream! {
            let mut window = VecDeque::new();
            let mut end = None;
            loop {
                while end.is_none() && (window.is_empty() || context.may_add_to(&window)) {
                    match jobs.next().await.transpose() {
                        Ok(Some(job)) => {
                            // Behind others it goes to the pool as well: it might wait for them.
                            let here = window.is_empty() && context.runs_here(&job);
                            window.push_back(context.start(job, here)?);
                            if here {
                                break;
                            }
                        }
                        other => end = Some(other.map(drop)),
                    }
                }
                let Some(front) = window.pop_front() else { break };
                yield front.finish().await?;
            }
            end.transpose()?;
        })
    }

    /// Large jobs last long enough that one in the queue keeps the workers busy.
    fn may_add_to<T>(&self, window: &VecDeque<Started<T>>) -> bool {
        let are_large = window.iter().map(|job| job.share.bytes()).sum::<usize>() > window.len() * LARGE_JOB_BYTES;
        window.len() < if are_large { self.threads + 1 } else { self.read_ahead() } && self.budget.has_room()
    }

    /// Whether the coordinating thread does a job itself: it is the only one, or handing over would cost more.
    fn runs_here<T>(&self, job: &Job<T>) -> bool {
        self.lockstep || self.threads == 1 || job.bytes < self.morsel_rows
    }

    fn start<T: Send + 'static>(&self, job: Job<T>, here: bool) -> Result<Started<T>> {
        let (sender, result) = oneshot::channel();
        let started = Started { result, share: self.budget.in_flight(job.bytes) };
        let (jobs, meter) = (self.jobs.clone(), Meter::running());
        let run = move || {
            // Nobody waits for the result once a limit is satisfied.
            if !sender.is_canceled() {
                _ = sender.send(meter.charge(|| jobs.run(job)));
            }
        };
        if here {
            run();
        } else {
            pool::with_threads(self.threads)?.spawn_fifo(run);
        }
        Ok(started)
    }
}

impl<T> Started<T> {
    async fn finish(self) -> Result<T> {
        let result = self.result.await.map_err(|_| Error::internal("a worker dropped its job"))?;
        breathe().await;
        result
    }
}

/// Returns to the poller once, so that it can look at the clock although results keep coming.
async fn breathe() {
    let mut has_paused = false;
    poll_fn(|task| {
        if std::mem::replace(&mut has_paused, true) {
            return Poll::Ready(());
        }
        task.waker().wake_by_ref();
        Poll::Pending
    })
    .await
}
