//! Some writers put a whole column in one page. The slices of such a row group would each unpack all of it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use parquet::column::page::Page;

type Unpacked = Arc<OnceLock<Result<Page, String>>>;

/// The dictionary of one column chunk and the data page that was asked for last, each with its place in the file.
#[derive(Default)]
pub struct SharedPages([Mutex<(u64, Unpacked)>; 2]);

impl SharedPages {
    pub fn get(
        &self,
        position: u64,
        is_dictionary: bool,
        read: impl FnOnce() -> Result<Page, String>,
    ) -> Result<Page, String> {
        let mut latest = self.0[usize::from(is_dictionary)].lock().unwrap_or_else(PoisonError::into_inner);
        if latest.0 != position {
            *latest = (position, Unpacked::default());
        }
        let page = latest.1.clone();
        drop(latest);
        page.get_or_init(read).clone()
    }
}
