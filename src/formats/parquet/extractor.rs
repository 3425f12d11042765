use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use arrow_schema::Schema;
use foldhash::{HashMap, HashSet};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, RowSelection, RowSelector};
use parquet::basic::Type as PhysicalType;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescriptor;
use serde::{Deserialize, Serialize};

use super::claims::{Limits, excess};
use super::file_types::{field_of, preferred, widens};
use super::pruning::Pruner;
use super::slice::Slice;
use super::source_file::SourceFile;
use crate::formats::Origin;
use crate::functions::Expr;
use crate::values::{ByteString, Error, Field, Result, catch_panic};

/// A large row group is read in slices of at most this many morsels, which bounds memory and gives every worker a share.
const SLICE_MORSELS: usize = 16;
/// Only a footer that lies would ask for more slices of one row group.
const MOST_SLICES: usize = 1 << 16;

#[derive(Clone, Debug, Deserialize)]
pub struct ReadOptions {
    pub fields: Vec<Field>,
    /// Conditions that a later step applies to every row. They cannot fail, and here they only save work.
    pub conjuncts: Vec<Expr>,
    pub offset: usize,
    pub limit: Option<usize>,
    /// The columns that every file must have, and no others; or `None` if files may differ.
    pub expected_names: Option<Vec<String>>,
    /// Columns that a file may have besides, as their values come from its path.
    pub partition_names: Vec<String>,
    #[serde(default)]
    pub limits: Limits,
}

#[derive(Debug, Deserialize)]
pub struct ParquetFile {
    pub path: ByteString,
    pub columns: Vec<Origin<()>>,
}

/// What a footer says.
#[derive(Serialize)]
pub struct Description {
    rows: usize,
    fields: Vec<Field>,
    /// The columns that no type of ours can hold, and their types in the file.
    unreadable: Vec<(String, String)>,
}

pub fn describe(path: &Path, limits: &Limits) -> Result<Description> {
    let (_, metadata) = read_footer(path, PageIndexPolicy::Skip, limits)?;
    let mut description = Description { rows: count_rows(&metadata), fields: vec![], unreadable: vec![] };
    for field in metadata.schema().fields() {
        match field_of(field) {
            Some(field) => description.fields.push(field),
            None => description.unreadable.push((field.name().clone(), field.data_type().to_string())),
        }
    }
    Ok(description)
}

fn count_rows(metadata: &ArrowReaderMetadata) -> usize {
    metadata.metadata().row_groups().iter().map(|group| group.num_rows() as usize).sum()
}

pub enum Opened {
    Readable(Box<ParquetExtractor>),
    /// Left to PHP, which casts the file's columns or says why they do not fit the schema.
    Declined {
        rows: usize,
    },
}

/// One open file.
pub struct ParquetExtractor {
    pub(super) file: ParquetFile,
    pub(super) options: Arc<ReadOptions>,
    pub(super) source: SourceFile,
    pub(super) metadata: ArrowReaderMetadata,
    /// For each field of the output, its place among the file's columns.
    pub(super) roots: Vec<Option<usize>>,
    /// For each of the file's columns, the first leaf below it.
    pub(super) first_leaves: Vec<Option<usize>>,
    /// For each row group, the rows that may match.
    candidates: Vec<RowSelection>,
}

impl ParquetExtractor {
    pub fn open(file: ParquetFile, options: Arc<ReadOptions>) -> Result<Opened> {
        let skips_pages = !options.conjuncts.is_empty() || options.offset > 0;
        let path = file.path.as_path();
        let (source, metadata) = read_footer(
            path,
            if skips_pages { PageIndexPolicy::Optional } else { PageIndexPolicy::Skip },
            &options.limits,
        )?;
        let Some(roots) = locate(&file, &options, metadata.schema()) else {
            return Ok(Opened::Declined { rows: count_rows(&metadata) });
        };

        let condition = Expr::All(options.conjuncts.clone());
        let prune = |group| {
            let pruner =
                |use_pages| Pruner { metadata: &metadata, fields: &options.fields, roots: &roots, group, use_pages };
            let rows = pruner(false).candidates(&condition, true);
            if rows.selects_any() { pruner(true).candidates(&condition, true) } else { rows }
        };
        let candidates =
            guard(path, || Ok::<_, String>((0..metadata.metadata().num_row_groups()).map(prune).collect()))?;
        let schema = metadata.parquet_schema();
        let mut first_leaves = vec![None; schema.root_schema().get_fields().len()];
        (0..schema.num_columns()).rev().for_each(|leaf| first_leaves[schema.get_column_root_idx(leaf)] = Some(leaf));
        Ok(Opened::Readable(Box::new(Self { file, options, source, metadata, roots, first_leaves, candidates })))
    }

    /// Passes over `skip` rows and covers at most `take`, and takes what it used off both. A slice decodes to about `bytes`.
    pub fn slices(self, skip: &mut usize, take: &mut usize, morsel_rows: usize, bytes: usize) -> Vec<Slice> {
        let extractor = Arc::new(self);
        let (mut slices, leaves) = (Vec::new(), extractor.wanted_leaves());
        for (group, candidates) in extractor.candidates.iter().enumerate() {
            let row_bytes = extractor.row_bytes(group, &leaves);
            let most = (bytes / row_bytes).clamp(1, morsel_rows * SLICE_MORSELS);
            let total = candidates.row_count();
            let start = total.min(*skip);
            let count = (total - start).min(*take);
            (*skip, *take) = (*skip - start, *take - count);

            let even = count.div_ceil(count.div_ceil(most).clamp(1, MOST_SLICES)).max(1);
            let shared = leaves.iter().filter(|_| even < count).map(|&leaf| (leaf, Arc::default()));
            let shared = Arc::new(shared.collect::<HashMap<_, _>>());
            for (number, from) in (start..start + count).step_by(even).enumerate() {
                let rows = even.min(start + count - from);
                let window =
                    [RowSelector::skip(from), RowSelector::select(rows), RowSelector::skip(total - from - rows)];
                let selection = candidates.and_then(&window.to_vec().into());
                let (extractor, shared) = (extractor.clone(), shared.clone());
                slices.push(Slice { extractor, group, selection, shared, number, bytes: rows * row_bytes });
            }
        }
        slices
    }

    fn wanted_leaves(&self) -> Vec<usize> {
        let (schema, roots) = (self.metadata.parquet_schema(), HashSet::from_iter(self.roots.iter().flatten()));
        (0..schema.num_columns()).filter(|&leaf| roots.contains(&schema.get_column_root_idx(leaf))).collect()
    }

    /// An estimate of a decoded row: encodings hide the true size.
    fn row_bytes(&self, group: usize, leaves: &[usize]) -> usize {
        let (schema, group) = (self.metadata.parquet_schema(), self.metadata.metadata().row_group(group));
        let per_row =
            |leaf| (group.column(leaf).uncompressed_size() / group.num_rows().max(1)).clamp(12, 1 << 30) as usize;
        leaves.iter().map(|&leaf| per_row(leaf).max(fixed_width(&schema.columns()[leaf]))).sum::<usize>().max(1)
    }
}

fn locate(file: &ParquetFile, options: &ReadOptions, schema: &Schema) -> Option<Vec<Option<usize>>> {
    let by_name: HashMap<_, _> =
        schema.fields().iter().enumerate().rev().map(|(root, field)| (field.name(), (root, field))).collect();
    if let Some(expected) = &options.expected_names {
        let names =
            schema.fields().iter().map(|field| field.name()).filter(|name| !options.partition_names.contains(name));
        if names.clone().count() != expected.len() || !expected.iter().all(|name| by_name.contains_key(name)) {
            return None;
        }
    }
    let root = |(origin, field): (&Origin<()>, &Field)| match (origin, by_name.get(&field.name).copied()) {
        (Origin::Constant(_), _) => Some(None),
        (Origin::Body(()), None) => field.nullable.then_some(None),
        (Origin::Body(()), Some((root, found))) => widens(&field_of(found)?.ty, &field.ty).then_some(Some(root)),
    };
    file.columns.iter().zip(&options.fields).map(root).collect()
}

fn read_footer(path: &Path, page_index: PageIndexPolicy, limits: &Limits) -> Result<(SourceFile, ArrowReaderMetadata)> {
    let source = SourceFile::open(path).map_err(|cause| Error::io("open", path, &cause))?;
    let metadata = guard(path, || {
        source.check_footer(limits)?;
        let footer =
            Arc::new(ParquetMetaDataReader::new().with_page_index_policy(page_index).parse_and_finish(&source)?);
        // The Parquet schema alone decides, so that a column's type does not depend on who wrote the file.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let plain = ArrowReaderMetadata::try_new(footer.clone(), options.clone())?;
        let mut leaves = plain.parquet_schema().columns().iter();
        let fields: Vec<_> = plain.schema().fields().iter().map(|field| preferred(field, &mut leaves)).collect();
        ArrowReaderMetadata::try_new(footer, options.with_schema(Arc::new(Schema::new(fields))))
    })?;
    if metadata.metadata().row_groups().iter().any(|group| !(0..=i64::from(u32::MAX)).contains(&group.num_rows())) {
        return Err(damaged(path, "a row group has an impossible count of rows"));
    }
    // A value of fixed width takes that width even when it is null, and the crate makes room for a batch at once.
    let widest = metadata.parquet_schema().columns().iter().map(|column| fixed_width(column)).max().unwrap_or(0);
    excess("the size of a batch of its widest column", widest << 14, limits.page_bytes, "withMaxPageBytes")
        .map_err(|cause| damaged(path, cause))?;
    Ok((source, metadata))
}

fn fixed_width(column: &ColumnDescriptor) -> usize {
    if column.physical_type() == PhysicalType::FIXED_LEN_BYTE_ARRAY { column.type_length().max(0) as usize } else { 0 }
}

/// The crate panics on some damaged files, so that is the file's fault too.
pub(super) fn guard<T, E: Display>(path: &Path, read: impl FnOnce() -> Result<T, E>) -> Result<T> {
    catch_panic(read).map_err(|cause| damaged(path, cause))?.map_err(|cause| damaged(path, cause))
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::BadFile {
        message: format!(
            "\"{}\" is not a whole, valid Parquet file ({cause}). If a write was cut short, write the file again, or \
             move it out of the dataset.",
            path.display(),
        ),
    }
}
