//! The part of the `spark.connect` protocol that is used. A member of a `oneof` is declared as the optional field that
//! it is on the wire. A field named `session` is the id that the server gave it, which a restarted server refuses.

use std::collections::BTreeMap;

use bytes::Bytes;

/// Each field is given with its attribute for `prost`.
macro_rules! messages {
    ($($name:ident { $(#[$wire:meta] $field:ident: $ty:ty,)* })*) => {$(
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct $name { $(#[$wire] pub $field: $ty,)* }
    )*};
}

pub const INTERRUPT_BY_OPERATION_ID: i32 = 3;
pub const SAVE_MODE_ERROR_IF_EXISTS: i32 = 3;

messages! {
    Empty {}
    UserContext {
        #[prost(string, tag = "1")] user_id: String,
    }

    ConfigRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(message, required, tag = "3")] operation: ConfigOperation,
        #[prost(string, optional, tag = "8")] session: Option<String>,
    }
    ConfigOperation {
        #[prost(message, required, tag = "1")] set: Pairs,
    }
    Pairs {
        #[prost(message, repeated, tag = "1")] pairs: Vec<KeyValue>,
    }
    KeyValue {
        #[prost(string, tag = "1")] key: String,
        #[prost(string, required, tag = "2")] value: String,
    }
    ConfigResponse {
        #[prost(string, optional, tag = "4")] session: Option<String>,
    }

    ExecutePlanRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(message, required, tag = "3")] plan: Plan,
        #[prost(string, tag = "4")] client_type: String,
        #[prost(message, repeated, tag = "5")] options: Vec<RequestOption>,
        #[prost(string, tag = "6")] operation_id: String,
        #[prost(string, optional, tag = "8")] session: Option<String>,
    }
    RequestOption {
        #[prost(message, optional, tag = "1")] reattach: Option<ReattachOptions>,
        #[prost(message, optional, tag = "2")] chunking: Option<ChunkingOptions>,
    }
    ReattachOptions {
        #[prost(bool, tag = "1")] reattachable: bool,
    }
    ChunkingOptions {
        #[prost(bool, tag = "1")] allowed: bool,
        #[prost(int64, tag = "2")] preferred_size: i64,
    }
    ReattachExecuteRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(string, tag = "3")] operation_id: String,
        #[prost(string, optional, tag = "5")] last_response_id: Option<String>,
        #[prost(string, optional, tag = "6")] session: Option<String>,
    }
    ExecutePlanResponse {
        #[prost(message, optional, tag = "2")] arrow_batch: Option<ArrowBatch>,
        #[prost(message, repeated, tag = "6")] observed: Vec<ObservedMetrics>,
        #[prost(string, tag = "13")] response_id: String,
        #[prost(message, optional, tag = "14")] result_complete: Option<Empty>,
        #[prost(message, optional, tag = "18")] progress: Option<ExecutionProgress>,
    }
    ArrowBatch {
        #[prost(uint64, tag = "1")] row_count: u64,
        #[prost(bytes = "bytes", tag = "2")] data: Bytes,
        #[prost(uint64, optional, tag = "3")] start_offset: Option<u64>,
        #[prost(uint64, tag = "4")] chunk_index: u64,
        #[prost(uint64, tag = "5")] chunks: u64,
    }
    ObservedMetrics {
        #[prost(message, repeated, tag = "2")] values: Vec<Literal>,
    }
    ExecutionProgress {
        #[prost(message, repeated, tag = "1")] stages: Vec<StageInfo>,
    }
    StageInfo {
        #[prost(uint64, tag = "2")] tasks: u64,
        #[prost(uint64, tag = "3")] completed_tasks: u64,
        #[prost(uint64, tag = "4")] bytes_read: u64,
    }

    InterruptRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(int32, tag = "4")] interrupt_type: i32,
        #[prost(string, tag = "6")] operation_id: String,
    }
    ReleaseExecuteRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(string, tag = "3")] operation_id: String,
        #[prost(message, required, tag = "5")] release_all: Empty,
    }
    ReleaseSessionRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
    }

    Plan {
        #[prost(message, optional, tag = "1")] root: Option<Relation>,
        #[prost(message, optional, tag = "2")] command: Option<Command>,
    }
    Relation {
        #[prost(message, required, tag = "1")] common: RelationCommon,
        #[prost(message, optional, tag = "2")] read: Option<Read>,
        #[prost(message, optional, boxed, tag = "3")] project: Option<Box<Project>>,
        #[prost(message, optional, tag = "10")] sql: Option<Sql>,
        #[prost(message, optional, tag = "11")] local: Option<LocalRelation>,
        #[prost(message, optional, boxed, tag = "29")] collect_metrics: Option<Box<CollectMetrics>>,
    }
    RelationCommon {
        #[prost(int64, optional, tag = "2")] plan_id: Option<i64>,
    }
    CollectMetrics {
        #[prost(message, required, tag = "1")] input: Relation,
        #[prost(string, tag = "2")] name: String,
        #[prost(message, repeated, tag = "3")] metrics: Vec<Expression>,
    }
    Read {
        #[prost(message, required, tag = "2")] data_source: DataSource,
    }
    DataSource {
        #[prost(string, tag = "1")] format: String,
        #[prost(string, optional, tag = "2")] schema: Option<String>,
        #[prost(btree_map = "string, string", tag = "3")] options: BTreeMap<String, String>,
        #[prost(string, repeated, tag = "4")] paths: Vec<String>,
    }
    Project {
        #[prost(message, required, tag = "1")] input: Relation,
        #[prost(message, repeated, tag = "3")] expressions: Vec<Expression>,
    }
    Sql {
        #[prost(string, tag = "1")] query: String,
        #[prost(btree_map = "string, message", tag = "4")] named_arguments: BTreeMap<String, Expression>,
    }
    LocalRelation {
        #[prost(bytes = "bytes", tag = "1")] data: Bytes,
    }
    Literal {
        #[prost(int64, optional, tag = "7")] long: Option<i64>,
        #[prost(string, optional, tag = "13")] string: Option<String>,
    }
    ExpressionString {
        #[prost(string, tag = "1")] expression: String,
    }
    Command {
        #[prost(message, optional, tag = "2")] write: Option<WriteOperation>,
        #[prost(message, optional, tag = "3")] create_view: Option<CreateView>,
    }
    WriteOperation {
        #[prost(message, required, tag = "1")] input: Relation,
        #[prost(string, tag = "2")] source: String,
        #[prost(string, tag = "3")] path: String,
        #[prost(int32, tag = "5")] mode: i32,
        #[prost(string, repeated, tag = "7")] partitioning_columns: Vec<String>,
        #[prost(btree_map = "string, string", tag = "9")] options: BTreeMap<String, String>,
    }
    CreateView {
        #[prost(message, required, tag = "1")] input: Relation,
        #[prost(string, tag = "2")] name: String,
        #[prost(bool, tag = "4")] replace: bool,
    }
    Expression {
        #[prost(message, optional, tag = "1")] literal: Option<Literal>,
        #[prost(message, optional, tag = "4")] text: Option<ExpressionString>,
    }

    RpcStatus {
        #[prost(message, repeated, tag = "3")] details: Vec<AnyErrorInfo>,
    }
    AnyErrorInfo {
        #[prost(message, required, tag = "2")] value: ErrorInfo,
    }
    ErrorInfo {
        #[prost(btree_map = "string, string", tag = "3")] metadata: BTreeMap<String, String>,
    }
    FetchErrorDetailsRequest {
        #[prost(string, tag = "1")] session_id: String,
        #[prost(message, required, tag = "2")] user: UserContext,
        #[prost(string, tag = "3")] error_id: String,
    }
    FetchErrorDetailsResponse {
        #[prost(message, repeated, tag = "2")] errors: Vec<ErrorDetail>,
    }
    ErrorDetail {
        #[prost(string, tag = "2")] message: String,
        #[prost(message, optional, tag = "5")] throwable: Option<SparkThrowable>,
    }
    SparkThrowable {
        #[prost(string, optional, tag = "1")] error_class: Option<String>,
    }
}
