//! Letter case, as mbstring has it. PHP has its own version of Unicode, so what the versions disagree on is declined.

use std::sync::LazyLock;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use serde::Deserialize;

use super::arguments::as_wide;
use super::pcre::Regex;
use super::rowwise::try_print;

static WORD_START: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(br"\b\w", "u", u32::MAX >> 1));

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LetterCase {
    Lower,
    Upper,
    Fold,
    /// Each word starts in upper case and goes on in lower.
    Capitalize,
    /// Raises the first letter of this many words, and leaves the others alone.
    Title(usize),
}

impl LetterCase {
    pub fn apply(self, values: &ArrayRef) -> Option<ArrayRef> {
        let texts = values.as_binary_view_opt()?;
        let mut searcher = if let Self::Title(_) = self { Some(WORD_START.as_ref()?.searcher()?) } else { None };
        try_print(texts.len(), texts.nulls(), |row, out| {
            let text = texts.value(row);
            match (self, as_wide(text)) {
                (Self::Lower | Self::Fold, None) => out.extend(text.iter().map(u8::to_ascii_lowercase)),
                (Self::Upper, None) => out.extend(text.iter().map(u8::to_ascii_uppercase)),
                (Self::Capitalize, None) => text.is_ascii().then(|| capitalize_ascii(text, out))?,
                (Self::Lower, Some(text)) => {
                    text.char_indices().try_for_each(|(at, letter)| lower(text, at, letter, out))?
                }
                (Self::Upper, Some(text)) => text.chars().try_for_each(|letter| upper(letter, out))?,
                (Self::Fold, Some(text)) => text.chars().try_for_each(|letter| fold(letter, out))?,
                (Self::Capitalize, Some(text)) => capitalize(text, out)?,
                (Self::Title(words), _) => {
                    let mut done = Some(0);
                    searcher.as_mut()?.for_each(text, words, |found| {
                        done = done.zip(found.group(0)).and_then(|(done, first)| {
                            out.extend_from_slice(&text[done..first.start]);
                            title(str::from_utf8(&text[first.clone()]).ok()?.chars().next()?, out).map(|()| first.end)
                        });
                    })?;
                    out.extend_from_slice(&text[done?..]);
                }
            }
            Some(())
        })
    }
}

#[inline]
fn write(letter: char, changed: impl IntoIterator<Item = char>, out: &mut Vec<u8>) -> Option<()> {
    // New pairs of letters have been added in these ranges only.
    let is_recent = |letter| matches!(letter, '\u{1c89}'..='\u{1c8f}' | '\u{a7c0}'..='\u{a7ff}' | '\u{10000}'..);
    changed.into_iter().try_for_each(|changed| {
        out.extend_from_slice(changed.encode_utf8(&mut [0; 4]).as_bytes());
        (changed == letter || !is_recent(letter) && !is_recent(changed)).then_some(())
    })
}

#[inline]
fn upper(letter: char, out: &mut Vec<u8>) -> Option<()> {
    if letter.is_ascii() {
        out.push(letter.to_ascii_uppercase() as u8);
        return Some(());
    }
    write(letter, letter.to_uppercase(), out)
}

#[inline]
fn lower(text: &str, at: usize, letter: char, out: &mut Vec<u8>) -> Option<()> {
    if letter.is_ascii() {
        out.push(letter.to_ascii_lowercase() as u8);
        return Some(());
    }
    if letter == 'Σ' && is_letter(text[..at].chars().next_back())? && !is_letter(text[at..].chars().nth(1))? {
        return write(letter, ['ς'], out);
    }
    write(letter, letter.to_lowercase(), out)
}

fn fold(letter: char, out: &mut Vec<u8>) -> Option<()> {
    match letter {
        'ı' => write(letter, [letter], out),
        // The capital sharp s, and Cherokee.
        'ẞ' | '\u{13a0}'..='\u{13ff}' | '\u{ab70}'..='\u{abbf}' => None,
        _ => write(letter, letter.to_uppercase().flat_map(char::to_lowercase), out),
    }
}

fn title(letter: char, out: &mut Vec<u8>) -> Option<()> {
    match letter {
        // Georgian has capitals, but starts no word with one.
        '\u{10d0}'..='\u{10ff}' => write(letter, [letter], out),
        // Digraphs and ligatures have a third form.
        'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' => None,
        _ => (letter.is_ascii() || letter.to_uppercase().len() == 1).then(|| upper(letter, out))?,
    }
}

fn capitalize_ascii(text: &[u8], out: &mut Vec<u8>) {
    let mut in_word = false;
    out.extend_from_slice(text);
    out.iter_mut().for_each(|byte| *byte = capitalize_byte(*byte, &mut in_word));
}

/// Where words start cannot be predicted, so nothing here branches on it.
#[inline(always)]
fn capitalize_byte(byte: u8, in_word: &mut bool) -> u8 {
    const IGNORED: [bool; 128] = {
        let (mut ignored, mut byte) = ([false; 128], 0_u8);
        while byte < 128 {
            ignored[byte as usize] = is_ignored(byte as char);
            byte += 1;
        }
        ignored
    };
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    let changed = byte & !(u8::from(is_letter) << 5) | u8::from(is_letter & *in_word) << 5;
    *in_word = is_letter | *in_word & IGNORED[usize::from(byte & 127)];
    changed
}

fn capitalize(text: &str, out: &mut Vec<u8>) -> Option<()> {
    // `None` after a character that may or may not end a word, which matters only if a cased letter comes next.
    let mut in_word = Some(false);
    for (at, letter) in text.char_indices() {
        if letter.is_ascii() && in_word.is_some() {
            let mut is_inside = in_word?;
            out.push(capitalize_byte(letter as u8, &mut is_inside));
            in_word = Some(is_inside);
        } else if has_case(letter) {
            // Whether a sigma before an apostrophe or a mark is final depends on PHP's version.
            let is_settled = || {
                text[at..].chars().nth(1).is_some_and(has_case)
                    || is_letter(text[..at].chars().next_back()) == Some(true)
            };
            (letter != '\u{345}' && (letter != 'Σ' || in_word == Some(false) || is_settled())).then_some(())?;
            if in_word? { lower(text, at, letter, out) } else { title(letter, out) }?;
            in_word = Some(true);
        } else {
            write(letter, [letter], out)?;
            in_word = match letter {
                _ if is_ignored(letter) => in_word,
                _ if letter.is_lowercase() || letter.is_uppercase() => None,
                '\0'..='\u{ff}' | '\u{2010}'..='\u{2029}' | '\u{202f}'..='\u{205f}' | '\u{20a0}'..='\u{20bf}' => {
                    Some(false)
                }
                '\u{2100}'..='\u{2bff}' | '\u{4e00}'..='\u{9fff}' | '\u{1f400}'..='\u{1faff}' => Some(false),
                _ => in_word.filter(|in_word| !in_word),
            };
        }
    }
    Some(())
}

/// The common ones of the characters that neither start a word nor end it.
#[inline]
const fn is_ignored(letter: char) -> bool {
    matches!(
        letter,
        '\'' | '.' | ':' | '^' | '`' | '¨' | '\u{ad}' | '¯' | '´' | '·' | '¸' | '\u{2b9}'
            ..='\u{36f}' | '‘' | '’' | '․' | '‧'
    )
}

#[inline]
fn has_case(letter: char) -> bool {
    match letter {
        '\0'..='\u{7f}' => letter.is_ascii_alphabetic(),
        'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ķ' | 'Ĺ'..='ſ' | 'Ѐ'..='ҁ' => true,
        _ => letter.to_uppercase().ne([letter]) || letter.to_lowercase().ne([letter]),
    }
}

/// As PCRE's `\pL`, where Rust's tables can tell.
fn is_letter(letter: Option<char>) -> Option<bool> {
    match letter.filter(|letter| letter.is_alphabetic()) {
        None => Some(false),
        Some('\u{345}' | '\u{1c89}'..='\u{1c8f}' | '\u{2000}'..) => None,
        Some(letter) => has_case(letter).then_some(true),
    }
}
