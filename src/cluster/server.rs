//! The requests of one session, over one connection that is made again when it breaks.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::OnceLock;
use std::time::Duration;

use futures::future::{Either, select};
use prost::Message;
use serde::Deserialize;
use tokio::time::{sleep, timeout};
use tonic::client::Grpc;
use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue, MetadataMap};
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status, Streaming};
use tonic_prost::ProstCodec;

use super::failure::{Outcome, SparkFailure, SparkFailureKind, root_cause};
use super::messages::*;

const CLIENT: &str = concat!("flow-native/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// What the server may send ahead of a reader. The connection's window is far larger, so that results which wait do
/// not hold up other requests.
const STREAM_WINDOW: u32 = 2 << 20;
const CONNECTION_WINDOW: u32 = 1 << 30;

/// The server keeps 10 MB of what it has sent, for a resumed stream. That must cover the window and two messages.
const CHUNK_BYTES: i64 = 1 << 20;

/// An error travels in the trailers.
const MOST_HEADER_BYTES: u32 = 1 << 20;

#[derive(Deserialize)]
pub struct SparkConnection {
    url: String,
    /// In PEM. They are trusted in place of the system's.
    authorities: Option<String>,
    user: String,
    /// How long the server may take to answer anything at all.
    timeout_seconds: u32,
    headers: BTreeMap<String, String>,
}

pub struct Server {
    grpc: Grpc<Channel>,
    headers: MetadataMap,
    user: UserContext,
    pub session_id: String,
    /// The server's own id for it.
    session: OnceLock<String>,
    pub timeout: Duration,
}

pub type Responses = Streaming<ExecutePlanResponse>;

impl Server {
    /// Makes no request. It needs the runtime's context.
    pub fn new(connection: SparkConnection, session_id: String) -> Outcome<Self> {
        let refused = |cause: tonic::transport::Error| SparkFailure::other(root_cause(&cause));
        let timeout = Duration::from_secs(connection.timeout_seconds.into());
        let mut endpoint = (Endpoint::from_shared(connection.url).and_then(|endpoint| endpoint.user_agent(CLIENT)))
            .map_err(refused)?
            .connect_timeout(timeout.min(CONNECT_TIMEOUT))
            .initial_stream_window_size(STREAM_WINDOW)
            .initial_connection_window_size(CONNECTION_WINDOW)
            .http2_max_header_list_size(MOST_HEADER_BYTES);
        if endpoint.uri().scheme_str() == Some("https") {
            let tls = match connection.authorities {
                Some(pem) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)),
                None => ClientTlsConfig::new().with_native_roots(),
            };
            endpoint = endpoint.tls_config(tls).map_err(refused)?;
        }
        let mut headers = MetadataMap::new();
        for (name, value) in connection.headers {
            let name = name.parse::<AsciiMetadataKey>().map_err(SparkFailure::other)?;
            let mut value = value.parse::<AsciiMetadataValue>().map_err(SparkFailure::other)?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        Ok(Self {
            grpc: Grpc::new(endpoint.connect_lazy()).max_decoding_message_size(i32::MAX as usize),
            headers,
            user: UserContext { user_id: connection.user },
            session_id,
            session: OnceLock::new(),
            timeout,
        })
    }

    /// The first request, which makes the session.
    pub async fn configure(&self, settings: BTreeMap<String, String>) -> Outcome<()> {
        let pairs = settings.into_iter().map(|(key, value)| KeyValue { key, value }).collect();
        match timeout(self.timeout, self.set(pairs)).await.unwrap_or_else(|_| Err(self.silent())) {
            Ok(response) => Ok(response.session.into_iter().for_each(|session| _ = self.session.set(session))),
            Err(failure) if failure.kind == SparkFailureKind::Lost => {
                Err(SparkFailure { kind: SparkFailureKind::Unreachable, ..failure })
            }
            Err(failure) => Err(failure),
        }
    }

    pub async fn execute(&self, operation_id: &str, plan: Plan) -> Result<Responses, Status> {
        let options = vec![
            RequestOption { reattach: Some(ReattachOptions { reattachable: true }), chunking: None },
            RequestOption {
                reattach: None,
                chunking: Some(ChunkingOptions { allowed: true, preferred_size: CHUNK_BYTES }),
            },
        ];
        let ((session_id, user), session) = (self.caller(), self.session.get().cloned());
        let (operation_id, client_type) = (operation_id.into(), CLIENT.into());
        let request = ExecutePlanRequest { session_id, user, plan, client_type, options, operation_id, session };
        self.call("ExecutePlan", request).await
    }

    pub async fn reattach(&self, operation_id: &str, last_response_id: Option<String>) -> Result<Responses, Status> {
        let ((session_id, user), session) = (self.caller(), self.session.get().cloned());
        let operation_id = operation_id.into();
        let request = ReattachExecuteRequest { session_id, user, operation_id, last_response_id, session };
        self.call("ReattachExecute", request).await
    }

    pub async fn interrupt(&self, operation_id: &str) {
        let ((session_id, user), operation_id) = (self.caller(), operation_id.into());
        let request = InterruptRequest { session_id, user, interrupt_type: INTERRUPT_BY_OPERATION_ID, operation_id };
        _ = self.unary::<Empty>("Interrupt", request).await;
    }

    pub async fn release_execution(&self, operation_id: &str) {
        let ((session_id, user), operation_id) = (self.caller(), operation_id.into());
        let request = ReleaseExecuteRequest { session_id, user, operation_id, release_all: Empty {} };
        _ = self.unary::<Empty>("ReleaseExecute", request).await;
    }

    /// That also interrupts whatever still runs in it.
    pub async fn release_session(&self) {
        let (session_id, user) = self.caller();
        _ = self.unary::<Empty>("ReleaseSession", ReleaseSessionRequest { session_id, user }).await;
    }

    /// Waits for as long as the server is alive. A job may be silent for hours, and gRPC's servers hang up on clients
    /// that ping them, so this asks with a request that changes nothing.
    pub async fn while_alive<T>(&self, work: impl Future<Output = T>) -> Outcome<T> {
        let death = async {
            loop {
                sleep(self.timeout / 4).await;
                if timeout(self.timeout * 3 / 4, self.set(vec![])).await.is_err() {
                    return self.silent();
                }
            }
        };
        match select(pin!(work), pin!(death)).await {
            Either::Left((done, _)) => Ok(done),
            Either::Right((failure, _)) => Err(failure),
        }
    }

    /// A status has only the start of the outermost message, which for a bad cell names just the file.
    pub async fn failure(&self, status: &Status) -> SparkFailure {
        let (mut failure, error_id) = SparkFailure::of(status);
        let Some(error_id) = error_id else { return failure };
        let (session_id, user) = self.caller();
        let request = FetchErrorDetailsRequest { session_id, user, error_id };
        let details = timeout(self.timeout, self.unary::<FetchErrorDetailsResponse>("FetchErrorDetails", request));
        if let Ok(Ok(FetchErrorDetailsResponse { errors })) = details.await
            && !errors.is_empty()
        {
            failure.classes.extend(errors.iter().filter_map(|error| error.throwable.clone()?.error_class));
            failure.messages = errors.into_iter().map(|error| error.message).collect();
        }
        failure
    }

    async fn set(&self, pairs: Vec<KeyValue>) -> Outcome<ConfigResponse> {
        let ((session_id, user), session) = (self.caller(), self.session.get().cloned());
        let request = ConfigRequest { session_id, user, operation: ConfigOperation { set: Pairs { pairs } }, session };
        self.unary("Config", request).await.map_err(|status| SparkFailure::of(&status).0)
    }

    fn silent(&self) -> SparkFailure {
        SparkFailure::lost(format!("it gave no answer within the timeout of {} s", self.timeout.as_secs()))
    }

    fn caller(&self) -> (String, UserContext) {
        (self.session_id.clone(), self.user.clone())
    }

    async fn unary<Response: Message + Default + 'static>(
        &self,
        method: &str,
        request: impl Message + 'static,
    ) -> Result<Response, Status> {
        let mut responses = self.call(method, request).await?;
        let response = responses.message().await?;
        responses.trailers().await?;
        response.ok_or_else(|| Status::internal("its answer is empty"))
    }

    async fn call<Response: Message + Default + 'static>(
        &self,
        method: &str,
        message: impl Message + 'static,
    ) -> Result<Streaming<Response>, Status> {
        let path = format!("/spark.connect.SparkConnectService/{method}").parse().expect("a method is a word");
        let (mut grpc, request) =
            (self.grpc.clone(), Request::from_parts(self.headers.clone(), Default::default(), message));
        grpc.ready().await.map_err(|cause| Status::unavailable(root_cause(&cause)))?;
        Ok(grpc.server_streaming(request, path, ProstCodec::default()).await?.into_inner())
    }
}
