//! The part of a pattern between two slashes.

use super::glob::Glob;
use super::order::split_run_id;
use super::partitions::Partitions;

pub struct Segment {
    text: Vec<u8>,
    rule: Rule,
}

enum Rule {
    Literal,
    Glob(Glob),
    /// Each with its dot. None stands for any file.
    Extensions {
        any_of: Vec<Vec<u8>>,
        or_none: bool,
    },
}

impl Segment {
    pub fn parse(text: &[u8]) -> Self {
        Self { text: text.into(), rule: Glob::parse(text).map_or(Rule::Literal, Rule::Glob) }
    }

    pub fn literal(text: &[u8]) -> Self {
        Self { text: text.into(), rule: Rule::Literal }
    }

    pub fn with_extension(extensions: &[Vec<u8>], or_none: bool) -> Self {
        let any_of = extensions.iter().map(|extension| [b".", &extension[..]].concat()).collect();
        Self { text: b"*".into(), rule: Rule::Extensions { any_of, or_none } }
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.rule, Rule::Literal)
    }

    pub fn is_recursive(&self) -> bool {
        self.text == b"**"
    }

    /// The partition values in the name, if it matches.
    pub fn values(&self, name: &[u8], is_directory: bool) -> Option<Partitions> {
        // An appended file goes with the name that it stands beside.
        let plain = if is_directory { None } else { split_run_id(name) };
        plain.and_then(|(plain, _)| self.values_in(&plain, false)).or_else(|| self.values_in(name, is_directory))
    }

    fn values_in(&self, name: &[u8], is_directory: bool) -> Option<Partitions> {
        let placeholders = if let Rule::Glob(glob) = &self.rule { &glob.placeholders[..] } else { &[] };
        let named = || if is_directory { Partitions::of_directory(name) } else { Partitions::default() };
        if name == self.text && placeholders.is_empty() {
            return Some(named());
        }
        let captures = match &self.rule {
            Rule::Literal => None,
            Rule::Glob(glob) => glob.captures(name),
            Rule::Extensions { any_of, or_none } => {
                let ends_in = |end: &Vec<u8>| name[name.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end);
                (any_of.is_empty() || *or_none && !name.contains(&b'.') || any_of.iter().any(ends_in)).then(Vec::new)
            }
        }?;

        let mut values = named();
        if matches!(name, [b'.' | b'_', ..])
            && values.0.is_empty()
            && name != b"_metadata"
            && name != b"_common_metadata"
        {
            return None;
        }
        // In a name that a placeholder matched, "=" belongs to the value.
        if !placeholders.is_empty() && !self.names_a_column() {
            values.0.clear();
        }
        placeholders.iter().zip(captures).for_each(|(column, text)| values.set_from_placeholder(column, text));
        Some(values)
    }

    fn names_a_column(&self) -> bool {
        let column = &self.text[..memchr::memchr(b'=', &self.text).unwrap_or(0)];
        !column.is_empty() && !column.iter().any(|byte| b"*?[{".contains(byte))
    }
}
