//! What PHP's thread holds. Dropping these stops the work on the server, so that happens however a script ends.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::{Either, select};
use serde::Deserialize;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::sync::{RwLock, oneshot};
use tokio::time::timeout;

use super::execution::{Delivery, Execution, SparkEvent};
use super::failure::{Outcome, SparkFailure};
use super::operation::SparkOperation;
use super::server::{Server, SparkConnection};
use crate::network;
use crate::values::Batch;

const TURN: Duration = Duration::from_millis(10);

/// How long a server that does not answer may hold PHP up, at the end of a call or a session.
const CLEAN_UP: Duration = Duration::from_secs(3);

/// The sessions of the process in `OWNER` that are not released yet. A signal handler can use nothing but atomics.
static OPEN: AtomicU32 = AtomicU32::new(0);
static OWNER: AtomicU32 = AtomicU32::new(0);
static IS_DYING: AtomicBool = AtomicBool::new(false);

#[derive(Deserialize)]
pub struct SparkOptions {
    /// A UUID.
    id: String,
    connection: SparkConnection,
    settings: BTreeMap<String, String>,
    /// No message may hold these.
    secrets: Vec<String>,
}

pub struct Session {
    shared: Arc<Shared>,
    runtime: Handle,
    settings: BTreeMap<String, String>,
    calls: AtomicU32,
    closing: Option<oneshot::Sender<()>>,
    released: mpsc::Receiver<()>,
}

struct Shared {
    server: Server,
    secrets: Vec<String>,
    /// Calls hold it while they release their executions, which would fail once the session is gone.
    tidying: RwLock<()>,
}

pub struct Call {
    runtime: Handle,
    events: Receiver<Delivery>,
    /// Nobody needs to wait for a call that has succeeded.
    stopped: Option<mpsc::Receiver<()>>,
}

impl Session {
    pub fn open(SparkOptions { id, connection, settings, secrets }: SparkOptions) -> Outcome<Self> {
        let runtime = network::handle().map_err(SparkFailure::other)?;
        let _context = runtime.enter();
        let shared = Arc::new(Shared { server: Server::new(connection, id)?, secrets, tidying: RwLock::new(()) });
        let ((closing, closed), (has_released, released)) = (oneshot::channel(), mpsc::channel());
        if OWNER.swap(std::process::id(), SeqCst) != std::process::id() {
            OPEN.store(0, SeqCst);
        }
        OPEN.fetch_add(1, SeqCst);
        runtime.spawn(shared.clone().release_when(closed).map(move |()| drop(has_released)));
        Ok(Self { shared, runtime: runtime.clone(), settings, calls: 0.into(), closing: Some(closing), released })
    }

    pub fn configure(&self) -> Call {
        let (shared, settings) = (self.shared.clone(), self.settings.clone());
        self.call(async move |events| {
            if let Some(outcome) = unless_closed(&events, shared.server.configure(settings)).await {
                _ = events.send(shared.last_event(outcome.map(|()| None))).await;
            }
        })
    }

    pub fn start(&self, operation: SparkOperation, rows: Option<Batch>) -> Call {
        let shared = self.shared.clone();
        // It must be a UUID, and differ from the session's other ones.
        let id = format!("{:08x}{}", self.calls.fetch_add(1, SeqCst), &shared.server.session_id[8..]);
        self.call(async move |events| {
            let server = &shared.server;
            let work = async { Execution::new(server, &id, &events, operation.into_plan(rows)?).run().await };
            let outcome = unless_closed(&events, work).await;
            let is_complete = matches!(outcome, Some(Ok(_)));
            let permit = events.reserve().await;
            let _tidying = shared.tidying.read().await;
            if let (Some(outcome), Ok(permit)) = (outcome, permit) {
                permit.send(shared.last_event(outcome));
            }
            let tidy = async {
                if !is_complete {
                    server.interrupt(&id).await;
                }
                server.release_execution(&id).await;
            };
            _ = timeout(CLEAN_UP, tidy).await;
        })
    }

    fn call<Work>(&self, work: impl FnOnce(Sender<Delivery>) -> Work) -> Call
    where
        Work: Future<Output = ()> + Send + 'static,
    {
        let ((sender, events), (has_stopped, stopped)) = (channel(1), mpsc::channel());
        self.runtime.spawn(work(sender).map(move |()| drop(has_stopped)));
        Call { runtime: self.runtime.clone(), events, stopped: Some(stopped) }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.closing = None;
        _ = self.released.recv_timeout(CLEAN_UP);
    }
}

impl Shared {
    async fn release_when(self: Arc<Self>, mut closed: oneshot::Receiver<()>) {
        while timeout(5 * TURN, &mut closed).await.is_err() && !IS_DYING.load(SeqCst) {}
        drop(timeout(CLEAN_UP / 3, self.tidying.write()).await);
        _ = timeout(self.server.timeout, self.server.release_session()).await;
        OPEN.fetch_sub(1, SeqCst);
    }

    fn last_event(&self, outcome: Outcome<Option<i64>>) -> Delivery {
        let failed = |failure: SparkFailure| SparkEvent::Failed { failure: failure.without(&self.secrets) };
        (outcome.map_or_else(failed, |written| SparkEvent::Done { written }), None)
    }
}

impl Call {
    /// Waits for one turn at most.
    pub fn poll(&mut self) -> Delivery {
        let delivery = match self.runtime.block_on(async { timeout(TURN, self.events.recv()).await }) {
            Ok(Some(delivery)) => delivery,
            Ok(None) => (SparkEvent::Failed { failure: SparkFailure::panicked() }, None),
            Err(_) => (SparkEvent::Waiting, None),
        };
        if matches!(delivery.0, SparkEvent::Done { .. }) {
            self.stopped = None;
        }
        delivery
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.events.close();
        self.stopped.iter().for_each(|stopped| _ = stopped.recv_timeout(CLEAN_UP));
    }
}

/// For the handler of a signal that is about to end the process.
pub fn release_all(die: impl FnOnce()) {
    let started = Instant::now();
    IS_DYING.store(true, SeqCst);
    while OWNER.load(SeqCst) == std::process::id() && OPEN.load(SeqCst) > 0 && started.elapsed() < CLEAN_UP {
        std::thread::sleep(TURN);
    }
    // The first process of a container survives that.
    die();
    IS_DYING.store(false, SeqCst);
}

/// `None` if PHP has called it off.
async fn unless_closed<T>(events: &Sender<Delivery>, work: impl Future<Output = Outcome<T>>) -> Option<Outcome<T>> {
    match select(pin!(events.closed()), pin!(AssertUnwindSafe(work).catch_unwind())).await {
        Either::Left(_) => None,
        Either::Right((outcome, _)) => Some(outcome.unwrap_or_else(|_| Err(SparkFailure::panicked()))),
    }
}
