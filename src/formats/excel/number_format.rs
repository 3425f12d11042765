//! A date or a code is stored as a number. Only the format of its cell tells it from others.

use std::io::Read;
use std::sync::Arc;

use foldhash::HashMap;

use super::padding::Padding;
use super::part::Part;
use crate::values::Result;

#[derive(Clone, PartialEq)]
pub enum Shown {
    Number,
    /// A date or a time of day.
    Moment,
    Duration,
    Code(Arc<Padding>),
}

/// By the index of each style of a cell.
pub fn of_styles(xml: impl Read) -> Result<Vec<Shown>> {
    let (mut sections, mut own, mut ids) = (Part::enter(xml, "styleSheet")?, HashMap::default(), Vec::new());
    let id = |text: &str| text.trim().parse::<u32>().unwrap_or_default();
    while let Some(section) = sections.next()? {
        for format in section.children("numFmt") {
            own.insert(id(format.attribute("numFmtId")?), of_code(format.attribute("formatCode")?));
        }
        for style in section.children("xf").filter(|_| section.name() == b"cellXfs") {
            ids.push(id(style.attribute("numFmtId")?));
        }
    }
    Ok(ids.into_iter().map(|id| own.get(&id).cloned().unwrap_or_else(|| built_in(id))).collect())
}

/// Those from 27 to 36 and from 50 on are of Asian locales.
fn built_in(id: u32) -> Shown {
    match id {
        46 | 79 => Shown::Duration,
        14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=81 => Shown::Moment,
        _ => Shown::Number,
    }
}

/// By the section for positive numbers, without its literal text, colours, locales and conditions.
fn of_code(code: &str) -> Shown {
    let lower = code.to_ascii_lowercase();
    let (mut characters, mut bare) = (lower.chars(), String::new());
    while let Some(character) = characters.next() {
        match character {
            ';' => break,
            '"' => _ = characters.find(|&next| next == '"'),
            '\\' | '_' | '*' => _ = characters.next(),
            '[' => {
                let inner: String = characters.by_ref().take_while(|&next| next != ']').collect();
                if !inner.is_empty() && ['h', 'm', 's'].iter().any(|&unit| inner.chars().all(|each| each == unit)) {
                    return Shown::Duration;
                }
            }
            _ => bare.push(character),
        }
    }
    let bare = bare.replace("general", "");
    // Libraries let a unit go without quotes, as in `0.00 USD`. In a time, digits are fractions of a second.
    let has_digits = bare.contains(['0', '#', '?']) && !["s.0", "s,0", "yy"].iter().any(|sign| bare.contains(sign));
    let has_fields = bare.contains(['y', 'm', 'd', 'h', 's', 'e', 'g', 'b']) || bare.contains("aaa");
    if has_fields && !has_digits {
        return Shown::Moment;
    }
    Padding::of(code).map_or(Shown::Number, |padding| Shown::Code(Arc::new(padding)))
}
