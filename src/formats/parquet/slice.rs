//! Reads some rows of one row group.

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, new_null_array};
use foldhash::{HashMap, HashSet};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowSelection, RowSelector};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_field_levels};
use parquet::basic::Encoding;
use parquet::errors::ParquetError;

use super::checked_group::CheckedGroup;
use super::extractor::{ParquetExtractor, damaged, fixed_width, guard};
use super::flat::FlatColumn;
use super::legacy_calendar::{is_legacy, rebase};
use super::row_filter::Predicate;
use super::shared_pages::SharedPages;
use super::source_file::SourceFile;
use super::vector::Vector;
use crate::formats::columnar::decode;
use crate::formats::{Origin, reader};
use crate::values::{Batch, Result, catch_panic};

/// A large row group is read in slices of at most this many morsels, which bounds memory and gives every worker a share.
const SLICE_MORSELS: usize = 16;
/// Only a footer that lies would ask for more slices of one row group.
const MOST_SLICES: usize = 1 << 16;

/// A batch of wide rows is cut to about this size, so that it stays in the cache on its way through the steps.
const BATCH_BYTES: usize = 1 << 20;
const FEWEST_BATCH_ROWS: usize = 512;

const MISCOUNTED: &str = "a row group does not hold as many rows as the footer says";

pub struct Slice {
    pub(super) extractor: Arc<ParquetExtractor>,
    pub(super) source: SourceFile,
    pub(super) group: usize,
    pub(super) selection: RowSelection,
    pub(super) shared: Arc<HashMap<usize, Arc<SharedPages>>>,
    /// Among the slices of its row group.
    pub(super) number: usize,
    pub bytes: usize,
}

impl ParquetExtractor {
    /// Passes over `skip` rows and covers at most `take`, and takes what it used off both. A slice decodes to about `bytes` at most.
    pub fn slices(self, skip: &mut usize, take: &mut usize, morsel_rows: usize, bytes: usize) -> Vec<Slice> {
        // Every slice sets up each column and its dictionary anew, so very wide files take larger slices.
        let bytes = bytes.min((self.options.fields.len() << 16).max(16 << 20));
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
                let (extractor, source, shared) = (extractor.clone(), extractor.source.clone(), shared.clone());
                slices.push(Slice { extractor, source, group, selection, shared, number, bytes: rows * row_bytes });
            }
        }
        slices
    }

    pub(super) fn wanted_leaves(&self) -> Vec<usize> {
        let (schema, roots) = (self.metadata.parquet_schema(), HashSet::from_iter(self.roots.iter().flatten()));
        (0..schema.num_columns()).filter(|&leaf| roots.contains(&schema.get_column_root_idx(leaf))).collect()
    }

    /// An estimate of a decoded row: encodings hide the true size.
    fn row_bytes(&self, group: usize, leaves: &[usize]) -> usize {
        let (schema, group) = (self.metadata.parquet_schema(), self.metadata.metadata().row_group(group));
        let per_row = |leaf| {
            let column = group.column(leaf);
            // A run makes any number of list items of a few bytes, and a shared prefix is copied into every text.
            let has_prefixes = column.encodings().any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
            let texts = column.unencoded_byte_array_data_bytes().filter(|_| has_prefixes).unwrap_or(0);
            let bytes = column.uncompressed_size().max(column.num_values().saturating_mul(12)).max(texts);
            (bytes / group.num_rows().max(1)).clamp(12, 1 << 30) as usize
        };
        leaves.iter().map(|&leaf| per_row(leaf).max(fixed_width(&schema.columns()[leaf]))).sum::<usize>().max(1)
    }
}

impl Slice {
    pub fn into_work(self, morsel_rows: usize) -> reader::Slice {
        reader::Slice::Native {
            bytes: self.bytes,
            stored_bytes: self.share_of_file(),
            read: Box::new(move |consume| self.read(morsel_rows, consume)),
        }
    }

    /// The file's bytes that these rows stand for, with all their columns.
    fn share_of_file(&self) -> usize {
        let group = self.extractor.metadata.metadata().row_group(self.group);
        (group.compressed_size() as f64 * self.selection.row_count() as f64 / group.num_rows() as f64) as usize
    }

    /// Rows that fail the options' conjuncts may be left out. `consume` also gets how many rows were looked at.
    pub fn read(self, morsel_rows: usize, mut consume: impl FnMut(Batch, usize)) -> Result<()> {
        let verify = || self.extractor.source.verify(self.extractor.file.path.as_path());
        // A file that changes looks damaged too, which would be the wrong thing to say.
        self.decode(morsel_rows, |batch, rows| verify().map(|()| consume(batch, rows)))
            .or_else(|error| verify().and(Err(error)))
    }

    fn decode(&self, morsel_rows: usize, mut consume: impl FnMut(Batch, usize) -> Result<()>) -> Result<()> {
        let row_bytes = (self.bytes / self.selection.row_count().max(1)).max(1);
        let batch_rows = (BATCH_BYTES / row_bytes).max(FEWEST_BATCH_ROWS).min(morsel_rows);
        let (mut left, mut done) = (self.selection.row_count(), 0);
        let mut selection = self.selection.clone();
        let mut reader = Reader::open(self, &selection, batch_rows.min(left), true)?;
        while left > 0 {
            let rows = batch_rows.min(left);
            let Some(batch) = reader.next(rows)? else {
                let rest = vec![RowSelector::skip(done), RowSelector::select(left)];
                (selection, done) = (selection.and_then(&rest.into()), 0);
                reader = Reader::open(self, &selection, rows, false)?;
                continue;
            };
            (left, done) = (left - rows, done + rows);
            consume(batch, rows)?;
        }
        reader.finish()
    }
}

struct Reader<'a> {
    extractor: &'a ParquetExtractor,
    /// What is left of the selection, last first.
    spans: Vec<RowSelector>,
    /// By output column, those that our own reader has taken on.
    flat: Vec<Option<FlatColumn<'a>>>,
    /// The crate's reader, and the file's columns that it gives.
    general: Option<(ParquetRecordBatchReader, Vec<usize>)>,
    predicates: Vec<Predicate>,
    /// Slices start at different columns, or they would wait for each other to unpack the pages that they share.
    first_column: usize,
}

impl<'a> Reader<'a> {
    /// Unless it `may_decline`, the crate reads every column.
    fn open(slice: &'a Slice, selection: &RowSelection, batch_rows: usize, may_decline: bool) -> Result<Self> {
        let extractor = &*slice.extractor;
        let ParquetExtractor { options, metadata, roots, first_leaves, .. } = extractor;
        let (footer, schema) = (metadata.metadata(), metadata.parquet_schema());
        let group = CheckedGroup {
            source: &slice.source,
            footer,
            group: slice.group,
            page_bytes: options.limits.page_bytes,
            shared: &slice.shared,
        };
        guard(extractor.file.path.as_path(), || {
            let flat = |(field, root): (_, &Option<usize>)| {
                let stored = metadata.schema().field(root.filter(|_| may_decline)?);
                let decoded = stored.data_type();
                let leaf = first_leaves[(*root)?].filter(|_| !decoded.is_nested() && !is_legacy(stored))?;
                FlatColumn::new(field, footer.row_group(slice.group).column(leaf), decoded, group.pages(leaf))
            };
            let flat: Vec<_> = options.fields.iter().zip(roots).map(flat).collect();
            let mut others: Vec<_> =
                roots.iter().zip(&flat).filter_map(|(root, flat)| root.filter(|_| flat.is_none())).collect();
            others.sort_unstable();

            let general = if others.is_empty() {
                None
            } else {
                let wanted = ProjectionMask::roots(schema, others.iter().copied());
                let levels = parquet_to_arrow_field_levels(schema, wanted, Some(metadata.schema().fields()))?;
                let selection = Some(selection.clone()).filter(|selection| selection.skipped_row_count() > 0);
                Some((
                    ParquetRecordBatchReader::try_new_with_row_groups(&levels, &group, batch_rows, selection)?,
                    others,
                ))
            };
            let mut spans: Vec<_> = selection.clone().into();
            spans.reverse();
            let predicates = if may_decline {
                Predicate::all(&options.conjuncts, &extractor.key_tests, selection.row_count())
            } else {
                vec![]
            };
            let first_column = (usize::from((slice.number as u8).reverse_bits()) * flat.len()) >> 8;
            Ok::<_, ParquetError>(Self { extractor, spans, flat, general, predicates, first_column })
        })
    }

    /// `None` if a flat column declines these rows.
    fn next(&mut self, rows: usize) -> Result<Option<Batch>> {
        let (spans, others) = (self.take_spans(rows), self.other_columns(rows)?);
        Ok(catch_panic(|| self.read_filtered(others, &spans, rows)).ok().flatten())
    }

    fn finish(mut self) -> Result<()> {
        let reaches_the_end = self.spans.iter().all(|span| span.row_count == 0);
        if reaches_the_end
            && (self.next_decoded()?.is_some() || self.flat.iter_mut().flatten().any(FlatColumn::has_surplus))
        {
            return Err(damaged(self.extractor.file.path.as_path(), MISCOUNTED));
        }
        Ok(())
    }

    fn take_spans(&mut self, mut rows: usize) -> Vec<RowSelector> {
        let mut taken = Vec::new();
        while let Some(mut span) = self.spans.pop_if(|_| rows > 0) {
            if !span.skip && span.row_count > rows {
                self.spans.push(RowSelector::select(span.row_count - rows));
                span.row_count = rows;
            }
            rows -= if span.skip { 0 } else { span.row_count };
            taken.push(span);
        }
        taken
    }

    /// Reads the columns that predicates need first, and the rest only for rows that pass.
    fn read_filtered(
        &mut self,
        mut vectors: Vec<Option<Vector<'a>>>,
        spans: &[RowSelector],
        rows: usize,
    ) -> Option<Batch> {
        let mut kept: Option<Vec<u32>> = None;
        for predicate in &mut self.predicates {
            for &column in &predicate.columns {
                if vectors[column].is_none() {
                    vectors[column] = Some(self.flat[column].as_mut()?.read(spans, rows)?);
                }
            }
            let tested: Vec<_> = predicate.columns.iter().filter_map(|&column| vectors[column].as_ref()).collect();
            kept = predicate.select(&tested, kept.as_deref(), rows).filter(|passed| passed.len() < rows).or(kept);
            if kept.as_ref().is_some_and(Vec::is_empty) {
                let unread = self.flat.iter_mut().zip(&vectors).filter(|(_, vector)| vector.is_none());
                unread.flat_map(|(flat, _)| flat).for_each(|flat| flat.skip(spans));
                return Some(Batch { columns: vec![], rows: 0 });
            }
        }
        let order = (self.first_column..vectors.len()).chain(0..self.first_column);
        let column = |position: usize| {
            vectors[position]
                .take()
                .or_else(|| self.flat[position].as_mut()?.read(spans, rows))?
                .column(kept.as_deref())
        };
        let mut columns = order.map(column).collect::<Option<Vec<_>>>()?;
        columns.rotate_right(self.first_column);
        Some(Batch { columns, rows: kept.map_or(rows, |kept| kept.len()) })
    }

    fn next_decoded(&mut self) -> Result<Option<RecordBatch>> {
        let Some((reader, _)) = &mut self.general else { return Ok(None) };
        guard(self.extractor.file.path.as_path(), || reader.next().transpose())
    }

    /// By output column, all but the flat ones.
    fn other_columns(&mut self, rows: usize) -> Result<Vec<Option<Vector<'a>>>> {
        let ParquetExtractor { file, options, roots, metadata, .. } = self.extractor;
        let decoded = self.next_decoded()?.filter(|decoded| decoded.num_rows() == rows);
        let column = |position: usize| -> Result<ArrayRef> {
            let (field, path) = (&options.fields[position], file.path.as_path());
            let root = match (&file.columns[position], roots[position]) {
                (Origin::Constant(value), _) => return value.repeat(&field.ty, rows),
                (Origin::Body(()), None) => return Ok(new_null_array(&field.ty.storage(), rows)),
                (Origin::Body(()), Some(root)) => root,
            };
            let (Some(decoded), Some((_, others))) = (&decoded, &self.general) else {
                return Err(damaged(path, MISCOUNTED));
            };
            let values = decoded.column(others.partition_point(|&other| other < root));
            decode(values, metadata.schema().field(root), field, rebase)
                .map_err(|misfit| misfit.into_error(&field.name, path, options.is_inferred))
        };
        let vector = |(position, flat): (usize, &Option<_>)| {
            flat.is_none().then(|| column(position).map(Vector::whole)).transpose()
        };
        self.flat.iter().enumerate().map(vector).collect()
    }
}
