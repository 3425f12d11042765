//! The wildcards in one segment of a path. The glob crates match well, but none tells what a placeholder took.

use std::ops::RangeInclusive;

use foldhash::HashSet;

#[derive(PartialEq)]
enum Token {
    Byte(u8),
    /// `*`
    Any,
    /// `{column}`
    Placeholder,
    /// `{part}`, a file's number.
    Part,
    /// `[a-z]`, one byte.
    Among(Vec<RangeInclusive<u8>>),
    /// `[!a-z]` and `?`, one character however many bytes UTF-8 gives it.
    Except(Vec<RangeInclusive<u8>>),
    /// `{a,b}`, with a glob for each.
    Choice(Vec<Vec<Token>>),
}

pub struct Glob {
    tokens: Vec<Token>,
    /// The column of each.
    pub placeholders: Vec<Vec<u8>>,
}

impl Glob {
    /// `None` for a text without wildcards.
    pub fn parse(mut text: &[u8]) -> Option<Self> {
        let mut glob = Self { tokens: vec![], placeholders: vec![] };
        while let [first, rest @ ..] = text {
            let wildcard = match first {
                b'*' => Some((Token::Any, rest)),
                b'?' => Some((Token::Except(vec![]), rest)),
                b'[' => class(rest),
                b'{' => glob.braces(rest),
                _ => None,
            };
            let (token, rest) = wildcard.unwrap_or((Token::Byte(*first), rest));
            glob.tokens.push(token);
            text = rest;
        }
        glob.tokens.iter().any(|token| !matches!(token, Token::Byte(_))).then_some(glob)
    }

    fn braces<'a>(&mut self, text: &'a [u8]) -> Option<(Token, &'a [u8])> {
        let end = memchr::memchr2(b'{', b'}', text).filter(|&end| end > 0 && text[end] == b'}')?;
        let in_choice = |&byte: &u8| match byte {
            b'*' => Token::Any,
            b'?' => Token::Among(vec![0..=u8::MAX]),
            byte => Token::Byte(byte),
        };
        let token = match &text[..end] {
            b"part" => Token::Part,
            inner if inner.contains(&b',') => Token::Choice(
                inner.split(|&byte| byte == b',').map(|one| one.iter().map(in_choice).collect()).collect(),
            ),
            column => {
                self.placeholders.push(column.into());
                Token::Placeholder
            }
        };
        Some((token, &text[end + 1..]))
    }

    /// What each placeholder took, if the name matches. Earlier wildcards take as much as they can.
    pub fn captures<'a>(&self, name: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        let mut search = Search { name, captures: vec![], dead_ends: HashSet::default() };
        search.matches(&self.tokens, &[], 0).then(|| search.captures.into_iter().rev().collect())
    }
}

fn class(text: &[u8]) -> Option<(Token, &[u8])> {
    let is_negated = matches!(text.first()?, b'!' | b'^');
    let text = &text[usize::from(is_negated)..];
    // A bracket that comes first is a member.
    let end = 1 + memchr::memchr(b']', text.get(1..)?)?;
    let (mut members, mut ranges) = (&text[..end], vec![]);
    while let [from, b'-', to, rest @ ..] | [from @ to, rest @ ..] = members {
        ranges.push(*from..=*to);
        members = rest;
    }
    Some((if is_negated { Token::Except(ranges) } else { Token::Among(ranges) }, &text[end + 1..]))
}

struct Search<'a> {
    name: &'a [u8],
    /// Last first.
    captures: Vec<&'a [u8]>,
    /// Wildcards, and the places where they were tried in vain. Without them, many stars would take for ever.
    dead_ends: HashSet<(*const Token, usize)>,
}

impl Search<'_> {
    /// Whether the tokens, and then those `after` the choice that they are in, take the name from `at` on.
    fn matches(&mut self, tokens: &[Token], after: &[Token], at: usize) -> bool {
        let (name, text) = (self.name, &self.name[at..]);
        let [token, rest @ ..] = tokens else {
            return if after.is_empty() { text.is_empty() } else { self.matches(after, &[], at) };
        };
        let starts_in =
            |ranges: &[RangeInclusive<u8>]| text.first().map(|byte| ranges.iter().any(|r| r.contains(byte)));
        let lengths = match token {
            Token::Byte(byte) => return text.first() == Some(byte) && self.matches(rest, after, at + 1),
            Token::Among(ranges) => return starts_in(ranges) == Some(true) && self.matches(rest, after, at + 1),
            Token::Except(ranges) => {
                let length = 1 + text.iter().skip(1).take_while(|byte| matches!(byte, 0x80..=0xbf)).count();
                return starts_in(ranges) == Some(false) && self.matches(rest, after, at + length);
            }
            _ if self.dead_ends.contains(&(&raw const *token, at)) => return false,
            Token::Choice(choices) if choices.iter().any(|choice| self.matches(choice, rest, at)) => return true,
            Token::Choice(_) => 0..0,
            Token::Part => 5..text.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count() + 1,
            Token::Any | Token::Placeholder => 0..text.len() + 1,
        };
        let Some(length) = lengths.rev().find(|length| self.matches(rest, after, at + length)) else {
            self.dead_ends.insert((token, at));
            return false;
        };
        self.captures.extend((*token == Token::Placeholder).then(|| &name[at..at + length]));
        true
    }
}
