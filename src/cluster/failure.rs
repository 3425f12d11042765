use std::error::Error;

use prost::Message;
use serde::Serialize;
use tonic::{Code, Status};

use super::messages::RpcStatus;

pub type Outcome<T> = Result<T, SparkFailure>;

/// PHP words it, and picks the exception.
#[derive(Clone, Serialize)]
pub struct SparkFailure {
    pub kind: SparkFailureKind,
    /// Its own, and then those of its causes.
    pub messages: Vec<String>,
    /// Spark's names for them, as far as they have any.
    pub classes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SparkFailureKind {
    /// Spark has run the request, and this is its answer.
    Job,
    Unreachable,
    Denied,
    /// The request or its answer did not get through.
    Lost,
    /// A value cannot be sent.
    Value,
    Other,
}

impl SparkFailure {
    pub fn new(kind: SparkFailureKind, message: impl ToString) -> Self {
        Self { kind, messages: vec![message.to_string()], classes: vec![] }
    }

    pub fn lost(message: impl ToString) -> Self {
        Self::new(SparkFailureKind::Lost, message)
    }

    pub fn other(message: impl ToString) -> Self {
        Self::new(SparkFailureKind::Other, message)
    }

    pub fn panicked() -> Self {
        Self::other("the native engine failed. This is a bug in Flow Native; please report it")
    }

    /// With the id under which the server keeps the causes.
    pub fn of(status: &Status) -> (Self, Option<String>) {
        let info = RpcStatus::decode(status.details()).ok().and_then(|status| status.details.into_iter().next());
        let kind = match status.code() {
            Code::Unauthenticated | Code::PermissionDenied => SparkFailureKind::Denied,
            _ if info.is_some() => SparkFailureKind::Job,
            Code::Unavailable | Code::Unknown | Code::Internal | Code::Cancelled | Code::DeadlineExceeded => {
                SparkFailureKind::Lost
            }
            _ => SparkFailureKind::Other,
        };
        let message = match status.source() {
            Some(cause) => root_cause(cause),
            None if status.message().is_empty() => status.code().description().into(),
            None => status.message().into(),
        };
        let mut metadata = info.map(|info| info.value.metadata).unwrap_or_default();
        let classes = Vec::from_iter(metadata.remove("errorClass"));
        (Self { kind, messages: vec![message], classes }, metadata.remove("errorId"))
    }

    /// A server or a proxy may quote what it was sent.
    pub fn without(mut self, secrets: &[String]) -> Self {
        for message in &mut self.messages {
            secrets.iter().for_each(|secret| *message = message.replace(secret, "***"));
        }
        self
    }
}

/// The layers above it only say "transport error".
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
