use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;

use crate::memory::read_at;

/// Room for the ends of the files that give a schema.
const RECENT_BYTES: u64 = 4 << 20;
const RECENT_OBJECTS: usize = 64;

/// Some ranges of an object, in memory or in a nameless file.
#[derive(Clone, Default)]
pub struct Fetched {
    pub(super) parts: Vec<(Range<u64>, Part)>,
}

#[derive(Clone)]
pub(super) enum Part {
    Held(Bytes),
    /// Where it starts in the file.
    Spooled(Arc<File>, u64),
}

impl Fetched {
    pub fn add(&mut self, other: Self) {
        self.parts.extend(other.parts);
    }

    /// The range without what is here of its start and its end.
    pub fn lack(&self, Range { mut start, mut end }: Range<u64>) -> Range<u64> {
        let part_at = |position| self.parts.iter().map(|(range, _)| range).find(|range| range.contains(&position));
        while let Some(range) = part_at(start).filter(|_| start < end) {
            start = range.end.min(end);
        }
        while let Some(range) = (start < end).then(|| part_at(end - 1)).flatten() {
            end = range.start;
        }
        start..end
    }

    /// `None` unless all the bytes are here.
    pub fn get(&self, Range { start, end }: Range<u64>) -> Option<io::Result<Bytes>> {
        let (mut pieces, mut position) = (vec![], start);
        while position < end {
            let (range, part) = self.parts.iter().find(|(range, _)| range.contains(&position))?;
            let (from, length) = (position - range.start, (range.end.min(end) - position) as usize);
            pieces.push(match part {
                Part::Held(bytes) => bytes.slice(from as usize..from as usize + length),
                Part::Spooled(file, offset) => match read_at(file, offset + from, length) {
                    Ok(bytes) => bytes.into(),
                    Err(cause) => return Some(Err(cause)),
                },
            });
            position += length as u64;
        }
        Some(Ok(if pieces.len() == 1 { pieces.swap_remove(0) } else { pieces.concat().into() }))
    }
}

/// What was fetched last, by the version of its object.
#[derive(Default)]
pub(super) struct Recent(Mutex<VecDeque<(String, Fetched)>>);

impl Recent {
    pub fn keep(&self, version: String, fetched: Fetched) {
        let bytes = |fetched: &Fetched| fetched.parts.iter().map(|(range, _)| range.end - range.start).sum::<u64>();
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|(other, _)| *other != version);
        all.push_back((version, fetched));
        while all.len() > RECENT_OBJECTS || all.iter().map(|(_, fetched)| bytes(fetched)).sum::<u64>() > RECENT_BYTES {
            all.pop_front();
        }
    }

    pub fn find(&self, version: &str) -> Option<Fetched> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|(other, _)| other == version).map(|(_, fetched)| fetched.clone())
    }
}
