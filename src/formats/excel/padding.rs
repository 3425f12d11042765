//! A postcode, an article number or a phone number is often stored as a number, in a format that supplies its zeros.

use super::cell::Cell;

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Zero,
    /// A digit, if the number has one there.
    Optional,
    Literal(char),
}

/// A format such as `00000` or `"INV-"000-00`. With conditions it has several patterns, the shortest first.
#[derive(Clone, PartialEq)]
pub struct Padding(Vec<Vec<Piece>>);

impl Padding {
    /// `None` unless the format shows whole numbers, and the small ones with a zero in front.
    pub fn of(code: &str) -> Option<Self> {
        // Excel's own limit, which bounds the text of a cell.
        if code.chars().count() > 255 {
            return None;
        }
        let (mut characters, mut patterns, mut has_conditions) = (code.chars(), vec![vec![]], false);
        while let Some(character) = characters.next() {
            let pattern = patterns.last_mut()?;
            match character {
                ';' if has_conditions => patterns.push(vec![]),
                ';' => break,
                '"' => pattern.extend(characters.by_ref().take_while(|&next| next != '"').map(Piece::Literal)),
                '\\' => pattern.extend(characters.next().map(Piece::Literal)),
                '_' | '*' => _ = characters.next(),
                '[' => match characters.by_ref().take_while(|&next| next != ']').collect::<String>().as_bytes() {
                    [b'<' | b'>', ..] => has_conditions = true,
                    [b'$', next, ..] if *next != b'-' => return None,
                    _ => {}
                },
                '0' => pattern.push(Piece::Zero),
                '#' => pattern.push(Piece::Optional),
                '.' | ',' | '%' | '/' | '?' | 'E' | 'e' => return None,
                _ => pattern.push(Piece::Literal(character)),
            }
        }
        patterns.retain(|pattern| places(pattern) > 0);
        patterns.sort_by_key(|pattern| places(pattern));
        let pads = |pattern: &Vec<Piece>| {
            pattern.iter().position(|&piece| piece == Piece::Zero).is_some_and(|zero| places(&pattern[zero..]) > 1)
        };
        patterns.iter().any(pads).then_some(Self(patterns))
    }

    pub fn cell(&self, number: f64) -> Cell {
        Cell::of_padded(number, |integer| {
            let mut digits = integer.to_string();
            let pattern = self.0.iter().find(|pattern| places(pattern) >= digits.len()).or(self.0.last());
            let pattern = pattern.map_or(&[][..], Vec::as_slice);
            let (mut reversed, mut left) = (Vec::new(), places(pattern));
            for (index, &piece) in pattern.iter().enumerate().rev() {
                if let Piece::Literal(character) = piece {
                    reversed.push(character);
                    continue;
                }
                left -= 1;
                reversed.extend(digits.pop().or_else(|| pattern[..=index].contains(&Piece::Zero).then_some('0')));
                if left == 0 {
                    reversed.extend(digits.chars().rev());
                }
            }
            reversed.into_iter().rev().collect()
        })
    }
}

fn places(pattern: &[Piece]) -> usize {
    pattern.iter().filter(|piece| !matches!(piece, Piece::Literal(_))).count()
}
