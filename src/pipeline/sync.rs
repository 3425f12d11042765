//! Syncs many files at once. A disk takes about as long for a dozen as for one.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use crate::memory::with_signals_blocked;

/// These only wait, so their number has nothing to do with the cores.
const HELPERS: usize = 15;

/// The outcome for each path.
pub fn sync_all(paths: &[&Path]) -> Vec<io::Result<()>> {
    let mut outcomes: Vec<_> = paths.iter().map(|_| Err(io::ErrorKind::Interrupted.into())).collect();
    let waiting = Mutex::new(paths.iter().zip(&mut outcomes));
    let work = || {
        while let Some((path, outcome)) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            *outcome = File::open(path).and_then(|file| file.sync_all());
        }
    };
    thread::scope(|scope| {
        // If a thread cannot start, the others do its share.
        let start = |_| drop(thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, work));
        with_signals_blocked(|| (0..HELPERS.min(paths.len() / 2)).for_each(start));
        work();
    });
    outcomes
}
