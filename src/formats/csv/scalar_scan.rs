//! The whole grammar, a byte at a time, for blocks whose quotes do not pair up simply.

use super::dialect::{Dialect, is_line_break};
use super::index::Index;

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// At the start of a field, or in the spaces there.
    Start,
    Unquoted,
    Quoted,
    /// Just after a quote in a quoted field: it closes the field, unless another follows.
    Quote,
    /// In the spaces after a closing quote.
    Closed,
}

pub fn scan(bytes: &[u8], dialect: Dialect) -> Index {
    let mut index = Index::for_bytes(bytes.len());
    let (mut state, mut malformed) = (State::Start, false);
    for (position, &byte) in bytes.iter().enumerate() {
        state = match state {
            State::Quoted if byte == dialect.enclosure => State::Quote,
            State::Quoted => State::Quoted,
            _ if byte == dialect.separator || is_line_break(byte) => {
                if is_line_break(byte) {
                    index.breaks.push(index.starts.len() as u32);
                    index.malformed = malformed;
                }
                index.starts.push(position as u32 + 1);
                State::Start
            }
            State::Start | State::Quote if byte == dialect.enclosure => State::Quoted,
            State::Start if byte == b' ' => State::Start,
            State::Start | State::Unquoted => State::Unquoted,
            State::Quote | State::Closed if byte == b' ' => State::Closed,
            State::Quote | State::Closed => {
                malformed = true;
                State::Unquoted
            }
        };
    }
    index
}
