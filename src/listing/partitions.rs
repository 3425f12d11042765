//! How partition values are spelled in paths.

use percent_encoding::percent_decode;

const NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// `None` is null.
pub type Value = Option<Vec<u8>>;

/// Columns and their values, in the order that a path names them.
#[derive(Clone, Default)]
pub struct Partitions(pub Vec<(Vec<u8>, Value)>);

impl Partitions {
    /// Those of a directory: one if it is called `column=value`, and else none.
    pub fn of_directory(name: &[u8]) -> Self {
        let at = memchr::memchr(b'=', name).filter(|&at| at > 0);
        Self(at.map(|at| (unescape(&name[..at]), decode(&name[at + 1..]))).into_iter().collect())
    }

    pub fn get(&self, column: &[u8]) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == column).map(|(_, value)| value)
    }

    pub fn set(&mut self, column: Vec<u8>, value: Value) {
        match self.0.iter_mut().find(|(name, _)| *name == column) {
            Some((_, old)) => *old = value,
            None => self.0.push((column, value)),
        }
    }

    /// An empty value at the start of a name is spelled `column=`.
    pub fn set_from_placeholder(&mut self, column: &[u8], text: &[u8]) {
        let is_empty = text.strip_suffix(b"=").is_some_and(|name| unescape(name) == column);
        self.set(column.into(), if is_empty { Some(vec![]) } else { decode(text) });
    }

    /// With the values of a name further down.
    pub fn with(mut self, deeper: Self) -> Self {
        deeper.0.into_iter().for_each(|(column, value)| self.set(column, value));
        self
    }
}

fn unescape(text: &[u8]) -> Vec<u8> {
    percent_decode(text).collect()
}

fn decode(text: &[u8]) -> Value {
    let value = unescape(text);
    // A placeholder may have had to escape the underscores. Text that is spelled the same has a letter escaped.
    let is_null = value == NULL.as_bytes() && String::from_utf8_lossy(text).replace("%5F", "_") == NULL;
    (!is_null).then_some(value)
}
