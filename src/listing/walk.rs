//! Goes down a tree level by level. Its caller prunes each level before it is read, so a filter may be anybody's
//! code, and a pruned directory is never entered.

use std::io;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::order::sort_key;
use super::partitions::Partitions;
use super::pattern::{Pattern, join};
use crate::store::{Entries, Kind, Store};
use crate::values::{Result, map_in_parallel};

/// A directory or file that a walk has reached.
#[derive(Clone)]
pub struct Entry {
    pub path: Vec<u8>,
    pub partitions: Arc<Partitions>,
    /// How many segments of the pattern are used up; all of them for a file.
    depth: usize,
}

pub struct Walk {
    pub pattern: Pattern,
    store: Box<dyn Store>,
    /// As each directory was last read. Walks share them, so all see one state of the tree.
    contents: HashMap<Vec<u8>, Entries>,
    /// For files with no extension, whether they start as the format's do.
    is_of_format: HashMap<Vec<u8>, bool>,
    /// The directories to enter next.
    pub level: Vec<Entry>,
    files: HashMap<Vec<u8>, Entry>,
}

impl Walk {
    pub fn new(pattern: Pattern, store: Box<dyn Store>) -> Self {
        let (contents, is_of_format, files) = Default::default();
        Self { pattern, store, contents, is_of_format, level: vec![], files }
    }

    /// Goes back to the root.
    pub fn start(&mut self) {
        let partitions = Arc::new(self.pattern.root_partitions.clone());
        self.level = vec![Entry { path: self.pattern.root.clone(), partitions, depth: 0 }];
        self.files.clear();
    }

    /// Reads directories anew, in parallel when on a pool. One that fails counts as empty.
    pub fn read(&mut self, directories: &[&[u8]]) -> Result<Vec<io::Result<()>>> {
        let listed = map_in_parallel(directories.to_vec(), |directory| Ok(self.store.list(directory)))?;
        let keep = |(&directory, entries): (&&[u8], io::Result<Entries>)| {
            self.contents.remove(directory);
            entries.map(|entries| _ = self.contents.insert(directory.into(), entries))
        };
        Ok(directories.iter().zip(listed).map(keep).collect())
    }

    pub fn contents(&self, directory: &[u8]) -> Option<&Entries> {
        self.contents.get(directory)
    }

    /// Goes on to what matches in the directories of this level, which must have been read.
    pub fn descend(&mut self) {
        let (mut children, mut seen) = (vec![], HashSet::default());
        for directory in std::mem::take(&mut self.level) {
            self.find_children(&directory, directory.depth, &mut children);
        }
        for child in children {
            if child.depth == self.pattern.segments.len() {
                self.files.entry(child.path.clone()).or_insert(child);
            // Two "**" can reach one directory in several ways.
            } else if seen.insert((child.depth, child.path.clone())) {
                self.level.push(child);
            }
        }
    }

    /// Those found since the start, in reading order.
    pub fn files(&self) -> Vec<&Entry> {
        let mut files: Vec<_> = self.files.values().collect();
        files.sort_by_cached_key(|file| sort_key(&file.path, |path| self.files.contains_key(path)));
        files
    }

    fn find_children(&mut self, directory: &Entry, depth: usize, children: &mut Vec<Entry>) {
        // "**" may stand for no directory at all, and stays in force below each one that it takes.
        let is_recursive = self.pattern.segments[depth].is_recursive() && depth + 1 < self.pattern.segments.len();
        if is_recursive {
            self.find_children(directory, depth + 1, children);
        }
        let Self { pattern, store, contents, is_of_format, .. } = self;
        let Some(entries) = contents.get(&directory.path) else { return };
        let is_directory = depth + 1 < pattern.segments.len();
        for name in if is_directory { &entries.directories } else { &entries.files } {
            let Some(values) = pattern.segments[depth].values(name, is_directory) else { continue };
            let path = join(&directory.path, name);
            let is_wanted = match &pattern.signature {
                Some(signature) if !is_directory && !name.contains(&b'.') => {
                    *is_of_format.entry(path.clone()).or_insert_with(|| starts_with(&**store, &path, signature))
                }
                _ => !(is_recursive && leads_back(&**store, &path, &pattern.root)),
            };
            if is_wanted {
                let partitions = match values.0.is_empty() {
                    true => directory.partitions.clone(),
                    false => Arc::new(Partitions::clone(&directory.partitions).with(values)),
                };
                children.push(Entry { path, partitions, depth: depth + usize::from(!is_recursive) });
            }
        }
    }
}

/// A file that cannot be read may be of the format, and its reader will say what is wrong.
fn starts_with(store: &dyn Store, file: &[u8], signature: &[u8]) -> bool {
    !signature.is_empty()
        && store.kind(file) == Some(Kind::File)
        && store.head(file, signature.len()).ok().is_none_or(|head| head == signature)
}

/// Whether this is a link to a directory that the walk came through, or to one that holds it.
fn leads_back(store: &dyn Store, directory: &[u8], root: &[u8]) -> bool {
    let Some(target) = store.is_link(directory).then(|| store.resolve(directory)).flatten() else { return false };
    let target = join(target.strip_suffix(b"/").unwrap_or(&target), b"");
    let above = memchr::memrchr_iter(b'/', directory).take_while(|&slash| slash >= root.len());
    above.filter_map(|slash| store.resolve(&directory[..slash])).any(|real| join(&real, b"").starts_with(&target))
}
