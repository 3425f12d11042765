//! What PHP asks for, and Spark's plans for it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::arrow;
use super::failure::{Outcome, SparkFailure};
use super::messages::*;
use crate::values::{Batch, Field};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SparkOperation {
    View(SparkView),
    /// Of the rows that come with it.
    Upload {
        name: String,
        fields: Vec<Field>,
    },
    Query {
        sql: SparkSql,
        fields: Vec<Field>,
    },
    Write(SparkWrite),
}

#[derive(Deserialize)]
pub struct SparkView {
    name: String,
    format: String,
    paths: Vec<String>,
    schema: Option<String>,
    options: BTreeMap<String, String>,
    projections: Vec<String>,
}

#[derive(Deserialize)]
pub struct SparkWrite {
    sql: SparkSql,
    format: String,
    path: String,
    partition_by: Vec<String>,
    options: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct SparkSql {
    text: String,
    integers: BTreeMap<String, i64>,
    strings: BTreeMap<String, String>,
}

impl SparkOperation {
    /// With the fields of its result, if that is wanted.
    pub fn into_plan(self, rows: Option<Batch>) -> Outcome<(Plan, Option<Vec<Field>>)> {
        let view = |name, input| Command { create_view: Some(CreateView { input, name, replace: true }), write: None };
        let command = match self {
            Self::Query { sql, fields } => return Ok((Plan { root: Some(sql.into()), command: None }, Some(fields))),
            Self::View(source) => view(source.name.clone(), source.into()),
            Self::Upload { name, fields } => {
                let data = arrow::to_stream(&rows.ok_or_else(SparkFailure::panicked)?, &fields)?.into();
                view(name, Relation { local: Some(LocalRelation { data }), ..Relation::default() })
            }
            Self::Write(SparkWrite { sql, format, path, partition_by, options }) => {
                let (input, mode) = (counted(sql.into()), SAVE_MODE_ERROR_IF_EXISTS);
                let write =
                    WriteOperation { input, source: format, path, mode, partitioning_columns: partition_by, options };
                Command { write: Some(write), create_view: None }
            }
        };
        Ok((Plan { root: None, command: Some(command) }, None))
    }
}

impl From<SparkView> for Relation {
    fn from(SparkView { format, paths, schema, options, projections, .. }: SparkView) -> Self {
        let data_source = DataSource { format, schema, options, paths };
        let input = Self { read: Some(Read { data_source }), ..Self::default() };
        if projections.is_empty() {
            return input;
        }
        let expressions = projections.into_iter().map(parsed).collect();
        Self { project: Some(Box::new(Project { input, expressions })), ..Self::default() }
    }
}

impl From<SparkSql> for Relation {
    fn from(SparkSql { text, integers, strings }: SparkSql) -> Self {
        let literal = |long, string| Expression { literal: Some(Literal { long, string }), text: None };
        let named_arguments = (integers.into_iter().map(|(name, value)| (name, literal(Some(value), None))))
            .chain(strings.into_iter().map(|(name, value)| (name, literal(None, Some(value)))))
            .collect();
        Self { sql: Some(Sql { query: text, named_arguments }), ..Self::default() }
    }
}

/// The answer to a write says nothing of its rows otherwise.
fn counted(input: Relation) -> Relation {
    let metrics = CollectMetrics { input, name: "written".into(), metrics: vec![parsed("count(1)".into())] };
    let common = RelationCommon { plan_id: Some(1) };
    Relation { common, collect_metrics: Some(Box::new(metrics)), ..Relation::default() }
}

fn parsed(expression: String) -> Expression {
    Expression { text: Some(ExpressionString { expression }), literal: None }
}
