use std::fmt::Display;
use std::io;
use std::path::Path;
use std::sync::Arc;

use arrow_schema::Field as ArrowField;
use foldhash::{HashMap, HashSet};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, RowSelection};
use parquet::basic::Type as PhysicalType;
use parquet::errors::ParquetError;
use parquet::file::metadata::{PageIndexPolicy, ParquetMetaDataReader};
use parquet::schema::types::ColumnDescriptor;
use serde::Deserialize;

use super::deleted_rows::kept_rows;
use super::file_types::preferred;
use super::limits::{Limits, excess};
use super::pruning::Pruner;
use super::source_file::SourceFile;
use super::table_columns::{Matching, forget_dropped, named_by_id};
use crate::formats::Origin;
use crate::formats::columnar::{Description, field_of, widens};
use crate::formats::file_version::{FileVersion, PinnedFile};
use crate::functions::Expr;
use crate::hashing::KeyTest;
use crate::values::{ByteString, Error, Field, Result, catch_panic};

#[derive(Clone, Debug, Deserialize)]
pub struct ReadOptions {
    pub fields: Vec<Field>,
    /// Conditions that a later step applies to every row. They cannot fail, and here they only save work.
    pub conjuncts: Vec<Expr>,
    pub offset: usize,
    pub limit: Option<usize>,
    /// The only columns that a file may have, or `None` if the user has said which to take.
    pub known_names: Option<HashSet<String>>,
    /// Whether the types are those of some files, rather than declared.
    pub is_inferred: bool,
    #[serde(default)]
    pub limits: Limits,
    /// Set if the files are those of a table.
    pub table: Option<Matching>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct ParquetFile {
    /// Of an object, only what messages call it.
    pub path: ByteString,
    /// Of a local file.
    pub version: Option<FileVersion>,
    pub columns: Vec<Origin<()>>,
    /// The positions of the rows that its table has deleted.
    pub deleted: Option<ByteString>,
}

pub fn describe(path: &Path, limits: &Limits) -> Result<Description> {
    describe_source(path, local(path, PinnedFile::open_current(path))?, limits)
}

pub(super) fn describe_source(path: &Path, source: SourceFile, limits: &Limits) -> Result<Description> {
    Ok(description_of(&read_footer(path, &source, PageIndexPolicy::Skip, limits)?))
}

pub(super) fn description_of(metadata: &ArrowReaderMetadata) -> Description {
    let mut description = Description { rows: count_rows(metadata), ..Description::default() };
    for (field, leaf) in metadata.schema().fields().iter().zip(first_leaves(metadata)) {
        description.add(field.name(), field_of(field));
        if is_empty(metadata, field, leaf) {
            description.empty.push(field.name().clone());
        }
    }
    description
}

fn count_rows(metadata: &ArrowReaderMetadata) -> usize {
    metadata.metadata().row_groups().iter().map(|group| group.num_rows() as usize).sum()
}

/// For each of the file's columns, the first leaf below it.
fn first_leaves(metadata: &ArrowReaderMetadata) -> Vec<Option<usize>> {
    let schema = metadata.parquet_schema();
    let mut leaves = vec![None; schema.root_schema().get_fields().len()];
    (0..schema.num_columns()).rev().for_each(|leaf| leaves[schema.get_column_root_idx(leaf)] = Some(leaf));
    leaves
}

/// Whether the footer shows that a column has no value. Its writer could then only guess at its type.
fn is_empty(metadata: &ArrowReaderMetadata, field: &ArrowField, leaf: Option<usize>) -> bool {
    let leaf = leaf.filter(|_| field.is_nullable() && !field.data_type().is_nested());
    metadata.metadata().row_groups().iter().all(|group| {
        let nulls = leaf.and_then(|leaf| group.column(leaf).statistics()?.null_count_opt());
        nulls.unwrap_or(0) == group.num_rows() as u64
    })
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
    pub(super) key_tests: Vec<KeyTest>,
    pub(super) source: SourceFile,
    pub(super) metadata: ArrowReaderMetadata,
    /// For each field of the output, its place among the file's columns.
    pub(super) roots: Vec<Option<usize>>,
    /// For each of the file's columns, the first leaf below it.
    pub(super) first_leaves: Vec<Option<usize>>,
    /// For each row group, the rows that may match.
    pub(super) candidates: Vec<RowSelection>,
}

impl ParquetExtractor {
    pub fn open(file: ParquetFile, options: Arc<ReadOptions>, key_tests: Vec<KeyTest>) -> Result<Opened> {
        let path = file.path.as_path();
        let version = file.version.clone().ok_or_else(|| Error::internal("a local file has no version"))?;
        Self::over(local(path, PinnedFile::open(path, version))?, file, options, key_tests)
    }

    pub(super) fn over(
        source: SourceFile,
        file: ParquetFile,
        options: Arc<ReadOptions>,
        key_tests: Vec<KeyTest>,
    ) -> Result<Opened> {
        let skips_pages = !options.conjuncts.is_empty() || !key_tests.is_empty() || options.offset > 0;
        let path = file.path.as_path();
        let metadata = read_footer(
            path,
            &source,
            if skips_pages { PageIndexPolicy::Optional } else { PageIndexPolicy::Skip },
            &options.limits,
        )?;
        let first_leaves = first_leaves(&metadata);
        let options = match options.table {
            Some(Matching::Id) => named_by_id(&options.fields, metadata.schema().fields())
                .map(|fields| Arc::new(ReadOptions { fields, ..(*options).clone() })),
            _ => Some(options),
        };
        let located = options.and_then(|options| Some((locate(&file, &options, &metadata, &first_leaves)?, options)));
        let Some((roots, options)) = located else {
            return Ok(Opened::Declined { rows: count_rows(&metadata) });
        };

        let condition = Expr::All(options.conjuncts.clone());
        let prune = |group| {
            let pruner =
                |use_pages| Pruner { metadata: &metadata, fields: &options.fields, roots: &roots, group, use_pages };
            let rows = pruner(false).passing(&condition, &key_tests);
            if rows.selects_any() { pruner(true).passing(&condition, &key_tests) } else { rows }
        };
        let mut candidates: Vec<RowSelection> =
            guard(path, || Ok::<_, String>((0..metadata.metadata().num_row_groups()).map(prune).collect()))?;
        if let Some(deleted) = &file.deleted {
            let groups = metadata.metadata().row_groups().iter().map(|group| group.num_rows() as usize);
            let kept = kept_rows(&deleted.0, groups).ok_or_else(|| Error::BadFile {
                message: format!("The deletion vector of \"{}\" is damaged, or is another file's.", path.display()),
            })?;
            candidates.iter_mut().zip(kept).for_each(|(rows, kept)| *rows = rows.intersection(&kept));
        }
        Ok(Opened::Readable(Box::new(Self {
            file,
            options,
            key_tests,
            source,
            metadata,
            roots,
            first_leaves,
            candidates,
        })))
    }
}

fn locate(
    file: &ParquetFile,
    options: &ReadOptions,
    metadata: &ArrowReaderMetadata,
    first_leaves: &[Option<usize>],
) -> Option<Vec<Option<usize>>> {
    let stored = metadata.schema().fields();
    let by_name: HashMap<_, _> = stored.iter().enumerate().rev().map(|(root, field)| (field.name(), root)).collect();
    if let Some(known) = &options.known_names
        && (by_name.len() < stored.len() || !by_name.keys().all(|&name| known.contains(name)))
    {
        return None;
    }
    let fits = |root: usize, field: &Field| {
        field_of(&stored[root]).is_ok_and(|mut own| {
            if options.table.is_some() {
                forget_dropped(&mut own.ty, &field.ty);
            }
            widens(&own, field, options.is_inferred)
        })
    };
    let root = |(origin, field): (&Origin<()>, &Field)| match (origin, by_name.get(&field.name)) {
        (Origin::Constant(_), _) => Some(None),
        (Origin::Body(()), Some(&root)) if fits(root, field) => Some(Some(root)),
        (Origin::Body(()), Some(&root)) if !is_empty(metadata, &stored[root], first_leaves[root]) => None,
        (Origin::Body(()), _) => (field.nullable || count_rows(metadata) == 0).then_some(None),
    };
    file.columns.iter().zip(&options.fields).map(root).collect()
}

pub(super) fn read_footer(
    path: &Path,
    source: &SourceFile,
    page_index: PageIndexPolicy,
    limits: &Limits,
) -> Result<ArrowReaderMetadata> {
    let metadata = guard(path, || {
        source.check_footer(limits)?;
        let footer =
            Arc::new(ParquetMetaDataReader::new().with_page_index_policy(page_index).parse_and_finish(source)?);
        // Left to the crate, a stored Arrow schema would also choose dictionaries and other layouts.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let plain = ArrowReaderMetadata::try_new(footer.clone(), options.clone())?;
        let schema = preferred(plain.schema(), footer.file_metadata()).map_err(ParquetError::General)?;
        ArrowReaderMetadata::try_new(footer, options.with_schema(Arc::new(schema)))
    });
    let metadata = source.verify(path).and(metadata)?;
    if metadata.metadata().row_groups().iter().any(|group| !(0..=i64::from(u32::MAX)).contains(&group.num_rows())) {
        return Err(damaged(path, "a row group has an impossible count of rows"));
    }
    // A value of fixed width takes that width even when it is null, and the crate makes room for a batch at once.
    let widest = metadata.parquet_schema().columns().iter().map(|column| fixed_width(column)).max().unwrap_or(0);
    excess("the size of a batch of its widest column", widest << 14, limits.page_bytes, "withMaxPageBytes")
        .map_err(|cause| damaged(path, cause))?;
    Ok(metadata)
}

pub(super) fn local(path: &Path, file: io::Result<PinnedFile>) -> Result<SourceFile> {
    file.and_then(SourceFile::new).map_err(|cause| Error::io("open", path, &cause))
}

pub(super) fn fixed_width(column: &ColumnDescriptor) -> usize {
    if column.physical_type() == PhysicalType::FIXED_LEN_BYTE_ARRAY { column.type_length().max(0) as usize } else { 0 }
}

/// The crate panics on some damaged files, so that is the file's fault too.
pub(super) fn guard<T, E: Display>(path: &Path, read: impl FnOnce() -> Result<T, E>) -> Result<T> {
    catch_panic(read).map_err(|cause| damaged(path, cause))?.map_err(|cause| damaged(path, cause))
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::damaged(path, "Parquet", cause)
}
