use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::operators::partition::{Partitions, Split};
use crate::pipeline::context::Context;
use crate::plan::{Request, Staged};
use crate::values::{ByteString, Error, Result};

/// Decides which file each row goes to. Files are numbered from zero, as they are started.
pub struct Files {
    context: Rc<Context>,
    step: usize,
    max_rows: usize,
    directory: Option<ByteString>,
    partitions: Partitions,
    /// For each partition, its latest file and the rows in it.
    filling: Vec<(usize, usize)>,
    staged: Vec<Staged>,
}

/// Rows of a split batch that go to one file.
pub struct Run {
    pub file: usize,
    pub rows: Range<usize>,
    pub fills_file: bool,
}

impl Files {
    pub fn new(context: &Rc<Context>, step: usize, max_rows: Option<usize>) -> Self {
        Self {
            context: context.clone(),
            step,
            max_rows: max_rows.unwrap_or(usize::MAX).max(1),
            directory: None,
            partitions: Partitions::default(),
            filling: vec![],
            staged: vec![],
        }
    }

    pub async fn assign(&mut self, split: Split) -> Result<Vec<Run>> {
        self.ask_for_directory().await?;
        let mut runs = Vec::new();
        for (partition, mut rows) in self.partitions.number(split)? {
            if partition == self.filling.len() {
                let file = self.start(partition, 0);
                self.filling.push((file, 0));
            }
            while !rows.is_empty() {
                let (mut file, mut held) = self.filling[partition];
                if held == self.max_rows {
                    (file, held) = (self.start(partition, self.staged[file].part + 1), 0);
                }
                let count = rows.len().min(self.max_rows - held);
                self.filling[partition] = (file, held + count);
                runs.push(Run {
                    file,
                    rows: rows.start..rows.start + count,
                    fills_file: held + count == self.max_rows,
                });
                rows.start += count;
            }
        }
        Ok(runs)
    }

    /// Starts the one file of a write that has neither partitions nor rows.
    pub async fn start_empty(&mut self) -> Result<PathBuf> {
        self.ask_for_directory().await?;
        let file = self.start(0, 0);
        self.path(file)
    }

    async fn ask_for_directory(&mut self) -> Result<()> {
        if self.directory.is_none() {
            self.directory = Some(self.context.host.ask_value(Request::Directory { step: self.step }).await?);
        }
        Ok(())
    }

    fn start(&mut self, partition: usize, part: usize) -> usize {
        self.staged.push(Staged { name: format!("native-{}-{}", self.step, self.staged.len()), partition, part });
        self.staged.len() - 1
    }

    pub fn count(&self) -> usize {
        self.staged.len()
    }

    pub fn directory(&self) -> Result<&Path> {
        self.directory.as_ref().map(ByteString::as_path).ok_or_else(|| Error::internal("a write has no directory yet"))
    }

    pub fn path(&self, file: usize) -> Result<PathBuf> {
        Ok(self.directory()?.join(&self.staged[file].name))
    }

    /// Tells PHP of the files, which must be complete.
    pub async fn hand_over(self) -> Result<()> {
        let request = Request::Staged { step: self.step, files: self.staged };
        self.context.host.ask(request, self.partitions.keys()?).await.check()
    }
}
