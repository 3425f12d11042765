//! Expressions and their kernels. A kernel handles ordinary values only. On anything else, such as an overflow or
//! an odd spelling, it gives `None`, and PHP evaluates that batch: so each error is worded once.

mod arguments;
mod arithmetic;
mod cast;
mod choice;
mod compare;
pub mod date_format;
pub mod date_parser;
pub mod date_shift;
mod equality;
mod generated;
mod graphemes;
mod groups;
mod hash;
mod json;
mod json_encode;
pub mod json_text;
mod letter_case;
mod lists;
mod logic;
mod membership;
mod nested;
mod number;
mod numeral;
mod operand;
mod output_limit;
mod pattern;
mod pcre;
mod quotient;
mod reading;
pub mod rounding;
mod rowwise;
mod search;
mod slices;
mod sorted_set;
mod sprintf;
mod text;
mod time;
mod zone;

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, BooleanArray};
use serde::Deserialize;

pub use compare::{Comparison, float_order};
pub use equality::{canonical_float, nested_keys};
pub use membership::InSet;
use operand::{FEW_OPERANDS, Lazy, Operand};
use output_limit::OutputLimit;
pub use output_limit::with_output_limit;
pub use reading::Unread;
pub use sorted_set::{SortedSet, whole_numbers};
pub use zone::Zone;

use crate::values::{Batch, Scalar, Type, structure_of};

/// A bound expression: columns are positions, and the planner has inserted every cast.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expr {
    Column(usize),
    Literal {
        value: Scalar,
        #[serde(rename = "type")]
        ty: Type,
    },
    Compare(Comparison, Box<Expr>, Box<Expr>),
    /// Equality in which null is an ordinary value.
    Same(Box<Expr>, Box<Expr>),
    StartsWith(Box<Expr>, Box<Expr>),
    InSet(Box<InSet>, Box<Expr>),
    IsNull(Box<Expr>),
    /// A value for a column that is declared not nullable.
    NotNull(Box<Expr>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Arithmetic {
        operator: arithmetic::Operator,
        left: Box<Expr>,
        right: Box<Expr>,
        result: Type,
    },
    Quotient(quotient::Quotient, Box<Expr>, Box<Expr>),
    Cast {
        value: Box<Expr>,
        conversion: cast::Conversion,
    },
    /// Conditions with their results, and the result otherwise.
    When(Vec<(Expr, Expr)>, Box<Expr>),
    Coalesce(Vec<Expr>),
    Text(text::Text, Vec<Expr>),
    Number(number::Number, Box<Expr>),
    Time(Box<time::Time>, Box<Expr>),
    Nested(nested::Nested, Box<Expr>),
    Pattern(pattern::Pattern, Box<Expr>),
    Hash(hash::Hash, Box<Expr>),
    /// The text of PHP's `serialize()` for a list of the operands.
    Serialize(Vec<Expr>),
    /// The greatest or the least.
    Extreme(Comparison, Vec<Expr>),
    Search(search::Search, Vec<Expr>),
    Sprintf(Box<sprintf::Sprintf>, Vec<Expr>),
    LetterCase(letter_case::LetterCase, Box<Expr>),
    Graphemes(graphemes::Graphemes, Box<Expr>),
    Span(date_shift::Span, Zone, Box<Expr>, Box<Expr>),
    Structure(Vec<Expr>),
    /// A list of the operands, which have one type.
    List(Vec<Expr>),
    Lists(lists::Lists, Vec<Expr>),
    /// The function has the container's items for its one column.
    Each(Box<Expr>, Box<Expr>),
    /// The functions have the structure's fields for their columns.
    Project(Vec<(Expr, bool)>, Box<Expr>),
    Json(json::Json, Box<Expr>),
    JsonEncode(json_encode::JsonEncode, Box<Expr>),
    Generated(generated::Generated),
}

impl Expr {
    pub fn evaluate(&self, batch: &Batch) -> Option<ArrayRef> {
        let rows = batch.rows;
        let truth = |mask: BooleanArray| Some(Arc::new(mask) as ArrayRef);
        match self {
            Self::Column(position) => Some(batch.columns[*position].clone()),
            Self::Literal { value, ty } => value.repeat(ty, rows).ok(),
            Self::Compare(comparison, left, right) => {
                truth(compare::compare(*comparison, &left.operand(batch)?, &right.operand(batch)?, rows)?)
            }
            Self::Same(left, right) => truth(compare::same(&left.operand(batch)?, &right.operand(batch)?, rows)?),
            Self::StartsWith(text, prefix) => {
                truth(compare::starts_with(&text.operand(batch)?, &prefix.operand(batch)?, rows)?)
            }
            Self::IsNull(value) => truth(logic::is_null(&value.evaluate(batch)?)),
            Self::InSet(set, value) => truth(set.test(&value.evaluate(batch)?)?),
            Self::NotNull(value) => value.evaluate(batch).filter(|values| values.logical_null_count() == 0),
            Self::Not(value) => truth(logic::not(&value.test(batch)?)),
            Self::All(terms) => truth(logic::fold(terms, false, batch)?),
            Self::Any(terms) => truth(logic::fold(terms, true, batch)?),
            Self::Arithmetic { operator, left, right, result } => {
                arithmetic::apply(*operator, &left.operand(batch)?, &right.operand(batch)?, result, rows)
            }
            Self::Quotient(quotient, left, right) => {
                quotient.apply(&left.operand(batch)?, &right.operand(batch)?, rows)
            }
            Self::Cast { value, conversion } => conversion.apply(&value.evaluate(batch)?),
            Self::When(cases, otherwise) => choice::when(cases, &**otherwise, batch),
            Self::Coalesce(operands) => choice::coalesce(operands, batch),
            Self::Text(function, operands) => function.apply(&Self::operands(operands, batch)?, rows),
            Self::Number(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Time(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Nested(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Pattern(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Hash(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Serialize(values) => hash::serialize(&Self::arrays(values, batch)?, rows),
            Self::Extreme(beats, operands) => choice::extreme(*beats, operands, batch),
            Self::Search(function, operands) => function.apply(&Self::operands(operands, batch)?, rows),
            Self::Sprintf(function, operands) => function.apply(&Self::operands(operands, batch)?, rows),
            Self::LetterCase(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Graphemes(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Span(span, zone, left, right) => {
                span.apply(zone, &left.operand(batch)?, &right.operand(batch)?, rows)
            }
            Self::Structure(fields) => structure_of(Self::arrays(fields, batch)?, None, rows).ok(),
            Self::List(items) => lists::of_items(&Self::operands(items, batch)?, rows),
            Self::Lists(function, operands) => function.apply(&Self::operands(operands, batch)?, rows),
            Self::Each(function, value) => nested::each(&**function, &value.evaluate(batch)?),
            Self::Project(functions, value) => nested::project(functions, &value.evaluate(batch)?),
            Self::Json(function, value) => function.apply(&value.evaluate(batch)?),
            Self::JsonEncode(function, value) => function.apply(&value.evaluate(batch)?),
            Self::Generated(function) => function.apply(rows),
        }
    }

    /// Evaluates a condition.
    pub fn test(&self, batch: &Batch) -> Option<BooleanArray> {
        self.evaluate(batch)?.as_boolean_opt().cloned()
    }

    /// The positions that it reads, in order.
    pub fn columns(&self) -> Vec<usize> {
        let (mut positions, mut open) = (Vec::new(), vec![self]);
        while let Some(expression) = open.pop() {
            match expression {
                Self::Column(position) => positions.push(*position),
                Self::Literal { .. } | Self::Generated(_) => {}
                Self::InSet(_, value)
                | Self::IsNull(value)
                | Self::NotNull(value)
                | Self::Not(value)
                | Self::Cast { value, .. }
                | Self::Number(_, value)
                | Self::Time(_, value)
                | Self::Pattern(_, value)
                | Self::Hash(_, value)
                | Self::LetterCase(_, value)
                | Self::Graphemes(_, value)
                | Self::Each(_, value)
                | Self::Project(_, value)
                | Self::Json(_, value)
                | Self::JsonEncode(_, value)
                | Self::Nested(_, value) => open.push(value),
                Self::Compare(_, left, right)
                | Self::Same(left, right)
                | Self::StartsWith(left, right)
                | Self::Quotient(_, left, right)
                | Self::Span(_, _, left, right)
                | Self::Arithmetic { left, right, .. } => open.extend([&**left, right]),
                Self::All(terms)
                | Self::Any(terms)
                | Self::Coalesce(terms)
                | Self::Serialize(terms)
                | Self::Structure(terms)
                | Self::List(terms)
                | Self::Extreme(_, terms)
                | Self::Search(_, terms)
                | Self::Sprintf(_, terms)
                | Self::Lists(_, terms)
                | Self::Text(_, terms) => open.extend(terms),
                Self::When(cases, otherwise) => {
                    open.extend(cases.iter().flat_map(|(condition, result)| [condition, result]).chain([&**otherwise]));
                }
            }
        }
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// They are all held at once, so many of them count against the output limit together.
    fn operands(expressions: &[Self], batch: &Batch) -> Option<Vec<Operand>> {
        let (mut operands, mut bytes) = (Vec::with_capacity(expressions.len()), 0);
        for expression in expressions {
            let operand = expression.operand(batch)?;
            if operands.len() >= FEW_OPERANDS && !matches!(expression, Self::Column(_) | Self::Literal { .. }) {
                bytes += Batch { columns: vec![operand.array.clone()], rows: batch.rows }.bytes();
                OutputLimit::current().check(bytes)?;
            }
            operands.push(operand);
        }
        Some(operands)
    }

    fn arrays(expressions: &[Self], batch: &Batch) -> Option<Vec<ArrayRef>> {
        expressions.iter().map(|expression| expression.evaluate(batch)).collect()
    }

    fn operand(&self, batch: &Batch) -> Option<Operand> {
        Some(match self {
            Self::Literal { value, ty } => Operand::constant(value.repeat(ty, 1).ok()?),
            _ => Operand::column(self.evaluate(batch)?),
        })
    }
}

impl Lazy for Expr {
    fn evaluate(&self, batch: &Batch) -> Option<ArrayRef> {
        Expr::evaluate(self, batch)
    }
}
