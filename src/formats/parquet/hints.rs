//! What a writer has noted beside Parquet's own schema, which has no zones and stores some types as bare integers.

use arrow_ipc as ipc;
use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{DataType, TimeUnit};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::arrow::ARROW_SCHEMA_META_KEY;
use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use crate::formats::columnar::{JSON_EXTENSION, UUID_EXTENSION};

const SPARK_SCHEMA_KEY: &str = "org.apache.spark.sql.parquet.row.metadata";

/// A map takes two levels, and `withMaxDepth()` allows 256 of them.
const DEEPEST: usize = 520;

/// Of a column or a part of one. A list has one child, and so has a map: the pair of its key and its value.
#[derive(Default)]
pub struct Hint {
    name: String,
    pub meaning: Option<Meaning>,
    pub children: Vec<Hint>,
}

pub enum Meaning {
    /// A date, a time, a timestamp or a duration.
    Type(DataType),
    Extension(&'static str),
    /// As in "the column is ...".
    Unreadable(&'static str),
}

/// The value of a key in the footer's metadata. One without a value has the empty one.
pub fn note<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    let found = file.key_value_metadata()?.iter().find(|pair| pair.key == key)?;
    Some(found.value.as_deref().unwrap_or_default())
}

impl Hint {
    /// The parent of a file's columns.
    pub fn of(file: &FileMetaData) -> Result<Option<Self>, String> {
        if let Some(encoded) = note(file, ARROW_SCHEMA_META_KEY) {
            return Self::of_arrow_schema(encoded).map(Some).ok_or_else(|| "its Arrow schema is malformed".into());
        }
        let with_intervals = note(file, SPARK_SCHEMA_KEY).filter(|json| json.contains("\"interval "));
        let schema =
            with_intervals.map(serde_json::from_str).transpose().map_err(|_| "its Spark schema is malformed")?;
        Ok(schema.map(|schema| Self::of_spark("", &schema)))
    }

    /// The child of this name, which is nearly always at this `position`.
    pub fn named(&self, position: usize, name: &str) -> Option<&Self> {
        self.children.get(position).into_iter().chain(&self.children).find(|child| child.name == name)
    }

    /// The crate's conversion would fail for the whole schema on one type that it does not know.
    fn of_arrow_schema(encoded: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(encoded).ok()?;
        // Most writers start with a marker and a length.
        let bytes = if bytes.starts_with(&[0xff; 4]) { bytes.get(8..)? } else { &bytes };
        let limits = flatbuffers::VerifierOptions { max_depth: DEEPEST, ..Default::default() };
        let schema = ipc::root_as_message_with_opts(&limits, bytes).ok()?.header_as_schema()?;
        Some(Self { children: schema.fields()?.iter().map(Self::of_arrow).collect(), ..Self::default() })
    }

    fn of_arrow(field: ipc::Field) -> Self {
        let mut children: Vec<_> = field.children().iter().flatten().map(Self::of_arrow).collect();
        let name = field.name().unwrap_or_default().to_owned();
        match children.pop_if(|_| field.type_type() == ipc::Type::RunEndEncoded) {
            Some(values) => Self { name, ..values },
            None => Self { name, meaning: arrow_meaning(field), children },
        }
    }

    fn of_spark(name: &str, ty: &Value) -> Self {
        let part = |key| Self::of_spark("", &ty[key]);
        let children = match ty["type"].as_str() {
            Some("struct") => (ty["fields"].as_array().into_iter().flatten())
                .map(|field| Self::of_spark(field["name"].as_str().unwrap_or_default(), &field["type"]))
                .collect(),
            Some("array") => vec![part("elementType")],
            Some("map") => vec![Self { children: vec![part("keyType"), part("valueType")], ..Self::default() }],
            _ => vec![],
        };
        let meaning = ty.as_str().and_then(|ty| ty.strip_prefix("interval ")).map(|units| {
            match units.starts_with("year") || units.starts_with("month") {
                true => Meaning::Unreadable("an interval of months"),
                false => Meaning::Type(DataType::Duration(TimeUnit::Microsecond)),
            }
        });
        Self { name: name.to_owned(), meaning, children }
    }
}

fn arrow_meaning(field: ipc::Field) -> Option<Meaning> {
    let extension = field.custom_metadata().iter().flatten().find(|pair| pair.key() == Some(EXTENSION_TYPE_NAME_KEY));
    match extension.and_then(|pair| pair.value()) {
        Some(JSON_EXTENSION) => return Some(Meaning::Extension(JSON_EXTENSION)),
        Some(UUID_EXTENSION) => return Some(Meaning::Extension(UUID_EXTENSION)),
        Some("pandas.period") => return Some(Meaning::Unreadable("a pandas period")),
        _ => {}
    }
    Some(Meaning::Type(match field.type_type() {
        ipc::Type::Timestamp => {
            let timestamp = field.type_as_timestamp()?;
            DataType::Timestamp(unit(timestamp.unit())?, timestamp.timezone().map(Into::into))
        }
        ipc::Type::Duration => DataType::Duration(unit(field.type_as_duration()?.unit())?),
        ipc::Type::Time => match unit(field.type_as_time()?.unit())? {
            coarse @ (TimeUnit::Second | TimeUnit::Millisecond) => DataType::Time32(coarse),
            fine => DataType::Time64(fine),
        },
        ipc::Type::Date if field.type_as_date()?.unit() == ipc::DateUnit::MILLISECOND => DataType::Date64,
        ipc::Type::Interval => return Some(Meaning::Unreadable("an interval of months, days and less")),
        ipc::Type::Int if field.type_as_int()?.bitWidth() > 64 => {
            return Some(Meaning::Unreadable("a 128-bit integer"));
        }
        _ => return None,
    }))
}

fn unit(unit: ipc::TimeUnit) -> Option<TimeUnit> {
    match unit {
        ipc::TimeUnit::SECOND => Some(TimeUnit::Second),
        ipc::TimeUnit::MILLISECOND => Some(TimeUnit::Millisecond),
        ipc::TimeUnit::MICROSECOND => Some(TimeUnit::Microsecond),
        ipc::TimeUnit::NANOSECOND => Some(TimeUnit::Nanosecond),
        _ => None,
    }
}
