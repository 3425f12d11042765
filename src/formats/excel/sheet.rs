//! The rows of one sheet that are not blank. The last of those that have been read are held back until the end is seen,
//! since they may be notes or totals.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::cell::{Cell, Row};
use super::columns::{Doubt, Table};
use super::read_ahead::SheetRows;
use super::source::{ALWAYS_ALLOWED, Choice, Item, next, refused, too_large};
use super::tally::{Missing, Tally};
use super::workbook::Workbook;
use crate::values::{Batch, Result};

const BATCH_BYTES: usize = 4 << 20;
/// A larger sample is let go, and its rows are read again.
const KEPT_BYTES: usize = 32 << 20;
/// Enough of a cell to tell what it looks like.
const SHOWN_CHARACTERS: usize = 100;

pub struct Sheet {
    pub name: String,
    rows: SheetRows,
    limit: u64,
    pending: VecDeque<Row>,
    pending_bytes: usize,
    body: Body,
    header: Option<Row>,
    /// The rows of the sample, and their bytes.
    kept: Option<(Vec<Row>, usize)>,
    pub tallies: BTreeMap<u32, Tally>,
    table: Option<Table>,
    /// The number of the last row that was given.
    given: Option<u32>,
}

#[derive(Default, Deserialize)]
pub struct Body {
    /// The row to pass over where it comes again, as on each printed page.
    header: Option<u32>,
    /// The last row above the body.
    after: u32,
    /// How many rows are held back.
    held: usize,
    missing: Missing,
}

/// A row near the top or the end, for PHP to tell whether it belongs to the table.
#[derive(Serialize)]
pub struct Line {
    number: u32,
    cells: BTreeMap<u32, String>,
    /// The positions of the cells of text.
    texts: Vec<u32>,
}

impl Sheet {
    /// With no name, the first visible sheet that has a value.
    pub fn open(workbook: Workbook, name: Option<String>) -> Result<Self> {
        let may_read_ahead = workbook.may_read_ahead;
        let (mut items, limit) = workbook.open(name.clone().map_or(Choice::Visible, Choice::Named))?;
        let mut names: Vec<String> = Vec::new();
        let first = loop {
            match next(&mut items)? {
                Some(Item::Row(row)) if row.filled().next().is_some() => break Some(row),
                Some(Item::Row(_)) => {}
                Some(Item::Sheet { name: next, .. }) if name.is_none() || names.last() != name.as_ref() => {
                    names.push(next)
                }
                _ => break None,
            }
        };
        if let Some(name) = name.filter(|name| names.last() != Some(name)) {
            let names = names[..names.len().min(50)].join("\", \"");
            return Err(refused(format!("it has no sheet \"{name}\". Its sheets are: \"{names}\".")));
        }
        Ok(Self {
            name: names.pop().ok_or_else(|| refused("it has no sheet of cells."))?,
            rows: if first.is_some() { SheetRows::new(items, may_read_ahead) } else { SheetRows::Ended },
            limit,
            pending_bytes: first.as_ref().map_or(0, Row::bytes),
            pending: first.into_iter().collect(),
            body: Body::default(),
            header: None,
            kept: Some((vec![], 0)),
            tallies: BTreeMap::new(),
            table: None,
            given: None,
        })
    }

    /// The first rows after the one of that number. A single row comes with all its text.
    pub fn top(&mut self, after: u32, count: usize) -> Result<Vec<Line>> {
        self.skip_through(after)?;
        while self.pending.len() < count && self.pull()? {}
        let characters = if count == 1 { usize::MAX } else { SHOWN_CHARACTERS };
        Ok(self.pending.iter().take(count).map(|row| Line::of(row, characters)).collect())
    }

    pub fn start(&mut self, body: Body) -> Result<()> {
        let header = self.pending.iter().find(|row| Some(row.number) == body.header).cloned();
        self.skip_through(body.after)?;
        self.retain(|row| !repeats(row, header.as_ref()));
        (self.header, self.body) = (header, body);
        Ok(())
    }

    /// Reads ahead for about so many rows. At the end, gives those that are held back, until [`Self::end_before`].
    pub fn advance(&mut self, rows: usize) -> Result<Option<Vec<Line>>> {
        let held = self.body.held;
        while (self.pending.len() <= held || self.pending.len() - held < rows && self.pending_bytes < 2 * BATCH_BYTES)
            && self.pull()?
        {}
        let last = self.pending.iter().skip(self.pending.len().saturating_sub(held));
        Ok((matches!(self.rows, SheetRows::Ended) && held > 0)
            .then(|| last.map(|row| Line::of(row, SHOWN_CHARACTERS)).collect()))
    }

    pub fn end_before(&mut self, number: u32) {
        self.retain(|row| row.number < number);
        self.body.held = 0;
    }

    /// Tallies the next rows. Gives their count, and about their bytes as text.
    pub fn sample(&mut self, most: usize) -> (usize, usize) {
        let (mut count, mut text_bytes) = (0, 0);
        while let Some(row) = (count < most).then(|| self.take()).flatten() {
            for (position, cell) in row.filled() {
                self.tallies.entry(*position).or_default().add(cell, row.number, &self.body.missing);
                text_bytes += if let Cell::Text(text) = cell { text.len() + 1 } else { 8 };
            }
            count += 1;
            self.kept = self.kept.take().filter(|kept| kept.1 < KEPT_BYTES);
            if let Some((rows, bytes)) = &mut self.kept {
                *bytes += row.bytes();
                rows.push(row);
            }
        }
        (count, text_bytes)
    }

    /// Goes back to the first row of the body. False if the sample was too large for that.
    pub fn rewind(&mut self, table: Table) -> bool {
        let Some((rows, bytes)) = self.kept.take() else { return false };
        rows.into_iter().rev().for_each(|row| self.pending.push_front(row));
        (self.pending_bytes, self.table) = (self.pending_bytes + bytes, Some(table));
        true
    }

    pub fn read(&mut self, most: usize) -> Option<(Batch, BTreeMap<usize, Doubt>)> {
        let (width, has_blank_rows) = self.table.as_ref().map(|table| (table.width(), table.has_blank_rows))?;
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while rows.len() < most && bytes < BATCH_BYTES && self.pending.len() > self.body.held {
            let row = match self.given {
                Some(given) if has_blank_rows && given + 1 < self.pending[0].number => {
                    Row { number: given + 1, cells: vec![] }
                }
                _ => self.take()?,
            };
            (self.given, bytes) = (Some(row.number), bytes + row.bytes().max(16 * width));
            rows.push(row);
        }
        self.table.as_ref().filter(|_| !rows.is_empty()).map(|table| table.read(&rows, &self.body.missing))
    }

    fn take(&mut self) -> Option<Row> {
        let row = (self.pending.len() > self.body.held).then(|| self.pending.pop_front())??;
        self.pending_bytes -= row.bytes();
        Some(row)
    }

    /// Adds a row to those pending, unless the sheet has ended.
    fn pull(&mut self) -> Result<bool> {
        while let Some(row) = self.rows.next()? {
            if row.filled().next().is_some() && !repeats(&row, self.header.as_ref()) {
                self.pending_bytes += row.bytes();
                self.pending.push_back(row);
                let fits = self.pending_bytes as u64 <= self.limit.max(ALWAYS_ALLOWED);
                return if fits { Ok(true) } else { Err(too_large(self.limit)) };
            }
        }
        Ok(false)
    }

    fn skip_through(&mut self, number: u32) -> Result<()> {
        loop {
            self.retain(|row| row.number > number);
            if !self.pending.is_empty() || !self.pull()? {
                return Ok(());
            }
        }
    }

    fn retain(&mut self, is_kept: impl Fn(&Row) -> bool) {
        self.pending.retain(is_kept);
        self.pending_bytes = self.pending.iter().map(Row::bytes).sum();
    }
}

impl Line {
    fn of(row: &Row, characters: usize) -> Self {
        Self {
            number: row.number,
            cells: row
                .filled()
                .map(|(at, cell)| (*at, cell.text().trim().chars().take(characters).collect()))
                .collect(),
            texts: row.filled().filter(|(_, cell)| matches!(cell, Cell::Text(_))).map(|cell| cell.0).collect(),
        }
    }
}

fn repeats(row: &Row, header: Option<&Row>) -> bool {
    header.is_some_and(|header| header.filled().eq(row.filled()))
}
