//! One statement, from its request to the message that says that its result is complete.
//!
//! The execution is reattachable: it outlives its streams, and a new one goes on after the last response. The server
//! itself ends a stream every two minutes, so the end of one proves nothing.

use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::sync::mpsc::Sender;
use tokio::time::{sleep, timeout};
use tonic::Status;

use super::arrow;
use super::failure::{Outcome, SparkFailure, SparkFailureKind};
use super::messages::{ArrowBatch, ExecutePlanResponse, Plan, StageInfo};
use super::server::{Responses, Server};
use crate::values::{Batch, Field};

const RETRY_PAUSE: Duration = Duration::from_millis(200);

/// A stream that stays open for this long has worked, even if it gave nothing.
const SOUND_STREAM: Duration = Duration::from_secs(1);

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum SparkEvent {
    Waiting,
    Progress {
        tasks: u64,
        completed_tasks: u64,
        bytes_read: u64,
    },
    Rows,
    /// With the rows that the executors counted, if it was a write.
    Done {
        written: Option<i64>,
    },
    Failed {
        failure: SparkFailure,
    },
}

pub type Delivery = (SparkEvent, Option<Batch>);

pub struct Execution<'a> {
    server: &'a Server,
    id: &'a str,
    events: &'a Sender<Delivery>,
    /// Taken by the first request.
    plan: Option<Plan>,
    fields: Option<Vec<Field>>,
    stream: Option<Responses>,
    last_response_id: Option<String>,
    /// Those of a batch that has not all come.
    chunks: Vec<u8>,
    rows: u64,
}

impl<'a> Execution<'a> {
    pub fn new(
        server: &'a Server,
        id: &'a str,
        events: &'a Sender<Delivery>,
        (plan, fields): (Plan, Option<Vec<Field>>),
    ) -> Self {
        Self {
            server,
            id,
            events,
            plan: Some(plan),
            fields,
            stream: None,
            last_response_id: None,
            chunks: vec![],
            rows: 0,
        }
    }

    /// Gives the count that a write observes.
    pub async fn run(mut self) -> Outcome<Option<i64>> {
        let mut written = None;
        loop {
            let response = self.next_response().await?;
            self.last_response_id = Some(response.response_id);
            written = response.observed.iter().find_map(|metrics| metrics.values.first()?.long).or(written);
            if let Some(progress) = response.progress {
                let total = |of: fn(&StageInfo) -> u64| progress.stages.iter().map(of).fold(0, u64::saturating_add);
                let event = SparkEvent::Progress {
                    tasks: total(|stage| stage.tasks),
                    completed_tasks: total(|stage| stage.completed_tasks),
                    bytes_read: total(|stage| stage.bytes_read),
                };
                _ = self.events.try_send((event, None));
            }
            if let Some(batch) = response.arrow_batch {
                for batch in self.decode(batch)?.into_iter().filter(|batch| batch.rows > 0) {
                    self.deliver(batch).await;
                }
            }
            if response.result_complete.is_some() {
                return self.chunks.is_empty().then_some(written).ok_or_else(rows_missing);
            }
        }
    }

    /// Resumes a stream that ends or breaks, until that has failed for a sixth of the timeout.
    async fn next_response(&mut self) -> Outcome<ExecutePlanResponse> {
        let server = self.server;
        let mut trouble = None;
        loop {
            let started = Instant::now();
            let failure = match server.while_alive(self.read()).await? {
                Ok(Some(response)) => return Ok(response),
                Ok(None) if started.elapsed() > SOUND_STREAM => {
                    trouble = None;
                    continue;
                }
                Ok(None) => SparkFailure::lost("the result ended without the message that says it is whole"),
                Err(status) => server.failure(&status).await,
            };
            let has_class = |prefix| failure.classes.iter().any(|class| class.starts_with(prefix));
            if has_class("INVALID_HANDLE") || has_class("INVALID_CURSOR") {
                let mut messages = trouble.map_or(vec![], |(_, first): (_, SparkFailure)| first.messages);
                messages.extend(failure.messages);
                return Err(SparkFailure { kind: SparkFailureKind::Lost, messages, ..failure });
            }
            if failure.kind != SparkFailureKind::Lost {
                return Err(failure);
            }
            match &trouble {
                None => trouble = Some((Instant::now(), failure)),
                Some((since, _)) if since.elapsed() > server.timeout / 6 => return Err(failure),
                Some(_) => sleep(RETRY_PAUSE).await,
            }
        }
    }

    /// A stream is kept only while it gives responses.
    async fn read(&mut self) -> Result<Option<ExecutePlanResponse>, Status> {
        let mut stream = match (self.stream.take(), self.plan.take()) {
            (Some(stream), _) => stream,
            (None, Some(plan)) => self.server.execute(self.id, plan).await?,
            (None, None) => self.server.reattach(self.id, self.last_response_id.clone()).await?,
        };
        let response = stream.message().await?;
        self.stream = response.is_some().then_some(stream);
        Ok(response)
    }

    fn decode(&mut self, batch: ArrowBatch) -> Outcome<Vec<Batch>> {
        let Some(fields) = &self.fields else { return Ok(vec![]) };
        self.chunks.extend_from_slice(&batch.data);
        if batch.chunk_index.saturating_add(1) < batch.chunks {
            return Ok(vec![]);
        }
        let batches = arrow::from_stream(&self.chunks, fields)?;
        let rows: u64 = batches.iter().map(|batch| batch.rows as u64).sum();
        if batch.row_count != rows || batch.start_offset.is_some_and(|offset| offset != self.rows) {
            return Err(rows_missing());
        }
        self.chunks.clear();
        self.rows += rows;
        Ok(batches)
    }

    /// Nothing is read while PHP is busy. The server gives up an execution that no new stream has asked for in minutes.
    async fn deliver(&mut self, batch: Batch) {
        loop {
            if let Ok(permit) = timeout(self.server.timeout, self.events.reserve()).await {
                return permit.map_or((), |permit| permit.send((SparkEvent::Rows, Some(batch))));
            }
            self.stream = None;
            let stream = self.server.reattach(self.id, self.last_response_id.clone());
            self.stream = timeout(self.server.timeout / 6, stream).await.ok().and_then(Result::ok);
        }
    }
}

fn rows_missing() -> SparkFailure {
    SparkFailure::lost("some rows of the result are missing")
}
