//! Why a request failed, in words that hold no secret. The crate's own name the address, which may be signed, and
//! quote the store's answer, which may repeat a token.

use std::error::Error as StdError;

use object_store::{Error, RetryError};
use serde::Serialize;

pub type Outcome<T> = Result<T, StoreFailure>;

#[derive(Clone, Debug, Serialize)]
pub struct StoreFailure {
    pub kind: StoreFailureKind,
    pub reason: String,
    /// The object at fault, where a call names several.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StoreFailureKind {
    Missing,
    Denied,
    Taken,
    /// A condition of the request did not hold.
    Changed,
    Other,
}

impl StoreFailure {
    pub fn other(reason: impl Into<String>) -> Self {
        Self { kind: StoreFailureKind::Other, reason: reason.into(), key: None }
    }

    pub fn taken() -> Self {
        Self { kind: StoreFailureKind::Taken, ..Self::other("the name is taken") }
    }

    pub fn changed() -> Self {
        let reason = "it was replaced or removed while it was being read. Run again once its writer has finished";
        Self { kind: StoreFailureKind::Changed, ..Self::other(reason) }
    }

    pub fn of(error: &Error, secrets: &[String]) -> Self {
        let causes = || std::iter::successors(Some(error as &dyn StdError), |&cause| cause.source());
        let request = causes().find_map(|cause| cause.downcast_ref::<RetryError>());
        let status = request.and_then(RetryError::status);
        let kind = match (error, status.map(u16::from)) {
            (Error::Precondition { .. }, _) | (Error::Generic { .. }, Some(412)) => return Self::changed(),
            (Error::AlreadyExists { .. }, _) => StoreFailureKind::Taken,
            (Error::NotFound { .. }, _) | (_, Some(404)) => StoreFailureKind::Missing,
            (_, Some(401 | 403)) => StoreFailureKind::Denied,
            _ => StoreFailureKind::Other,
        };
        let innermost = causes().last().map(ToString::to_string).unwrap_or_default();
        let reason = match (request, status) {
            (Some(request), Some(status)) => {
                let body = request.body().unwrap_or_default();
                let said = [element(body, "Code"), element(body, "Message")].into_iter().flatten().collect::<Vec<_>>();
                let said = if said.is_empty() { String::new() } else { format!(" ({})", said.join(": ")) };
                let is_denied = kind == StoreFailureKind::Denied;
                let advice = if is_denied { ". Check the credentials, and what they are allowed" } else { "" };
                format!("the store answered {status}{said}{advice}")
            }
            (Some(_), None) if innermost.contains("redirect") => {
                "the store points elsewhere. Set the bucket's region, as in AWS_REGION".into()
            }
            (Some(_), None) => format!("the request failed ({innermost}). Check the endpoint and the network"),
            (None, _) if causes().any(|cause| cause.is::<object_store::path::Error>()) => {
                format!("a key has two slashes in a row, a dot for a name or a control character ({innermost})")
            }
            (None, _) => innermost,
        };
        let reason = secrets.iter().fold(without_queries(&reason), |text, secret| text.replace(secret, "***"));
        Self { kind, reason, key: None }
    }
}

/// The first line of an element's text.
fn element<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    let text = xml.split_once(&format!("<{name}>"))?.1.split(['<', '\n']).next()?;
    Some(text.trim().trim_end_matches('.')).filter(|text| (1..300).contains(&text.len()))
}

fn without_queries(text: &str) -> String {
    let words =
        text.split(' ').map(|word| if word.contains("://") { word.split('?').next().unwrap_or("") } else { word });
    words.collect::<Vec<_>>().join(" ")
}
