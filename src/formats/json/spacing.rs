//! The white space of valid JSON. `JsonText` in PHP is its twin.

const INDENT: usize = 4;

pub fn unspaced(text: &[u8], out: &mut Vec<u8>) {
    tokens(text).for_each(|token| out.extend_from_slice(token));
}

/// The layout of `JSON_PRETTY_PRINT`.
pub fn indented(text: &[u8], out: &mut Vec<u8>) {
    let (mut depth, mut has_opened) = (0, false);
    for token in tokens(text) {
        let closes = matches!(token, b"}" | b"]");
        depth -= usize::from(closes);
        if closes != has_opened {
            new_line(depth, out);
        }
        out.extend_from_slice(token);
        has_opened = matches!(token, b"{" | b"[");
        depth += usize::from(has_opened);
        match token {
            b"," => new_line(depth, out),
            b":" => out.push(b' '),
            _ => {}
        }
    }
}

fn new_line(depth: usize, out: &mut Vec<u8>) {
    out.push(b'\n');
    out.resize(out.len() + depth * INDENT, b' ');
}

fn tokens(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let length = match text.first()? {
            b'{' | b'}' | b'[' | b']' | b',' | b':' => Some(1),
            b'"' => string_length(text),
            _ => text.iter().position(|byte| matches!(byte, b',' | b'}' | b']') || byte.is_ascii_whitespace()),
        };
        text.split_off(..length.unwrap_or(text.len()))
    })
}

fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match text.get(length)? {
            b'"' => return Some(length + 1),
            b'\\' => length += 2,
            _ => length += 1,
        }
    }
}
