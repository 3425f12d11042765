//! Sessions on a Spark cluster. As with a bucket, PHP waits in short turns, and no method throws, since an exception's
//! trace would hold the token.

use std::ffi::c_int;

use ext_php_rs::prelude::*;

use super::convert::guarded;
use super::rows::Rows;
use crate::cluster::{self, Call, Session, SparkEvent, SparkFailure};
use crate::memory::PerProcess;
use crate::values::{Batch, from_json};

unsafe extern "C" {
    fn flow_handle_if_default(signal: c_int, handler: extern "C" fn(c_int));
}

#[php_class]
#[php(name = "Flow\\Native\\SparkSession")]
pub struct SparkSession(Result<PerProcess<Session>, SparkFailure>);

#[php_impl]
impl SparkSession {
    pub fn open(options: &str) -> SparkSession {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: this is PHP's thread, and the handler calls only what a handler may.
            unsafe { flow_handle_if_default(signal, release_and_die) };
        }
        // The parser's message may quote a value.
        let options = serde_json::from_str(options).map_err(|_| SparkFailure::other("its settings are not text"));
        Self(options.and_then(Session::open).map(PerProcess::new))
    }

    pub fn configure(&self) -> SparkCall {
        self.call(|session| Ok(session.configure()))
    }

    pub fn start(&self, operation: &str, rows: Option<&Rows>) -> SparkCall {
        self.call(|session| {
            let operation = from_json(operation.as_bytes()).map_err(|_| SparkFailure::panicked())?;
            Ok(session.start(operation, rows.map(|rows| rows.0.clone())))
        })
    }

    pub fn close(&mut self) {
        self.0 = Err(closed());
    }
}

impl SparkSession {
    fn call(&self, start: impl FnOnce(&Session) -> Result<Call, SparkFailure>) -> SparkCall {
        let session = self.0.as_ref().map_err(Clone::clone).and_then(|session| session.get().ok_or_else(forked));
        SparkCall { call: guarded(|| session.and_then(start)).map(PerProcess::new), rows: None }
    }
}

#[php_class]
#[php(name = "Flow\\Native\\SparkCall")]
pub struct SparkCall {
    call: Result<PerProcess<Call>, SparkFailure>,
    rows: Option<Batch>,
}

#[php_impl]
impl SparkCall {
    pub fn poll(&mut self) -> String {
        let event;
        let call = self.call.as_mut().map_err(|failure| failure.clone());
        (event, self.rows) = match call.and_then(|call| call.get_mut().ok_or_else(forked)) {
            Ok(call) => guarded(|| call.poll()),
            Err(failure) => (SparkEvent::Failed { failure }, None),
        };
        serde_json::to_string(&event).expect("an event has only text and numbers")
    }

    pub fn take_rows(&mut self) -> Option<Rows> {
        self.rows.take().map(Rows)
    }

    pub fn close(&mut self) {
        self.call = Err(closed());
    }
}

/// A signal that the script does not handle ends PHP without freeing anything, and the job would run on for minutes.
extern "C" fn release_and_die(signal: c_int) {
    // SAFETY: all of these are safe in a handler, and `sigemptyset` initialises the set.
    cluster::release_all(|| unsafe {
        let mut only = std::mem::zeroed();
        libc::sigemptyset(&mut only);
        libc::sigaddset(&mut only, signal);
        libc::signal(signal, libc::SIG_DFL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only, std::ptr::null_mut());
        libc::raise(signal);
    });
}

fn closed() -> SparkFailure {
    SparkFailure::other("the session is closed")
}

fn forked() -> SparkFailure {
    SparkFailure::other("a run cannot go on in a forked process. Start it after the fork")
}
