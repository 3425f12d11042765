//! What every request goes through. It bounds how many are under way, and reads each answer to its end, so that the
//! crate's retries also cover one that breaks off or stalls.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures::TryStreamExt;
use futures::future::BoxFuture;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService, ReqwestConnector,
};
use object_store::{ClientOptions, HeaderValue};
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// For each bucket.
pub const MOST_REQUESTS: usize = 64;

/// How long a store may be silent.
const PATIENCE: Duration = Duration::from_secs(30);

/// A request is given more time by its size, as on a slow line that many share.
const SLOWEST_BYTES_PER_SECOND: u64 = 16 << 10;

/// An answer's stated length is not trusted further than this.
const MOST_RESERVED: usize = 16 << 20;

tokio::task_local! {
    /// Set while a multipart upload is completed that may replace nothing. The crate has no option for it.
    pub static IF_ABSENT: ();
}

#[derive(Debug)]
pub struct Connector;

#[derive(Debug)]
struct Transport {
    options: ClientOptions,
    plain: HttpClient,
    /// Loading the system's certificates takes longer than a request, so it waits for the first that needs them.
    secure: OnceLock<Result<HttpClient, Arc<object_store::Error>>>,
    turns: Semaphore,
}

impl HttpConnector for Connector {
    fn connect(&self, options: &ClientOptions) -> object_store::Result<HttpClient> {
        let plain = ReqwestConnector::default().connect(&options.clone().with_no_system_certificates(true))?;
        let (options, turns) = (options.clone(), Semaphore::new(MOST_REQUESTS));
        Ok(HttpClient::new(Transport { options, plain, secure: OnceLock::new(), turns }))
    }
}

impl HttpService for Transport {
    fn call<'own: 'call, 'call>(&'own self, request: HttpRequest) -> BoxFuture<'call, Result<HttpResponse, HttpError>>
    where
        Self: 'call,
    {
        // Every request here may be sent twice: a create-only put knows its own object when it meets it.
        Box::pin(async {
            self.send(request).await.map_err(|cause| match cause.kind() {
                HttpErrorKind::InvalidRequest => cause,
                _ => HttpError::new(HttpErrorKind::Request, cause),
            })
        })
    }
}

impl Transport {
    async fn send(&self, mut request: HttpRequest) -> Result<HttpResponse, HttpError> {
        if request.method() == "POST" && IF_ABSENT.try_with(|()| ()).is_ok() {
            request.headers_mut().insert("if-none-match", HeaderValue::from_static("*"));
        }
        let client = if request.uri().scheme_str() == Some("http") { &self.plain } else { self.secure()? };
        let (wants_range, is_get) = (request.headers().contains_key("range"), request.method() == "GET");
        // A store may copy or join a large object before it answers.
        let is_slow = request.method() == "POST" || request.headers().contains_key("x-amz-copy-source");
        let sending = Duration::from_secs(request.body().content_length() as u64 / SLOWEST_BYTES_PER_SECOND);
        let patience = if is_slow { 10 * PATIENCE } else { PATIENCE };

        let _turn = self.turns.acquire().await;
        let response = timeout(patience + sending, client.execute(request)).await.map_err(silence)??;
        // The crate refuses the whole in place of a range, and it may be of any size.
        if wants_range && response.status() == 200 {
            return Ok(response);
        }
        let (head, body) = response.into_parts();
        let stated = head.headers.get("content-length").and_then(|length| length.to_str().ok()?.parse().ok());
        let mut bytes = Vec::with_capacity(stated.filter(|_| is_get).unwrap_or(0).min(MOST_RESERVED));
        let mut pieces = body.bytes_stream();
        while let Some(piece) = timeout(patience, pieces.try_next()).await.map_err(silence)?? {
            bytes.extend_from_slice(&piece);
        }
        // S3 reports an upload that stalled as a bad request, and asks for it again.
        if head.status == 400 && memchr::memmem::find(&bytes, b"<Code>RequestTimeout</Code>").is_some() {
            return Err(silence(()));
        }
        Ok(HttpResponse::from_parts(head, bytes.into()))
    }

    fn secure(&self) -> Result<&HttpClient, HttpError> {
        let client = self.secure.get_or_init(|| ReqwestConnector::default().connect(&self.options).map_err(Arc::new));
        client.as_ref().map_err(|cause| HttpError::new(HttpErrorKind::InvalidRequest, cause.clone()))
    }
}

fn silence<Elapsed>(_: Elapsed) -> HttpError {
    HttpError::new(HttpErrorKind::Timeout, io::Error::from(io::ErrorKind::TimedOut))
}
