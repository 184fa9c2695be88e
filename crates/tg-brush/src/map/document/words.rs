//! Splits a map into words.

use std::ops::Range;

use tg_core::text;

use crate::geometry::Vector;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Quoted text is one word, with its quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) line: usize,
    /// The offset of its first byte in the file.
    pub(super) at: usize,
}

impl<'a> Word<'a> {
    pub(super) fn unquoted(self) -> &'a str {
        self.text.trim_matches('"')
    }

    pub(super) fn span(self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }
}

/// `bytes` with `?` for each that is not ASCII, so that offsets hold in any encoding. `None` if they are no text.
pub(super) fn ascii(bytes: &[u8]) -> Option<String> {
    let mut plain: Vec<u8> = bytes.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' }).collect();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        plain[..BYTE_ORDER_MARK.len()].fill(b' ');
    }
    String::from_utf8(plain).ok().filter(|_| !bytes.contains(&0))
}

pub(super) fn split(text: &str) -> impl Iterator<Item = Word<'_>> {
    let start = text.as_ptr().addr();
    text::lines(text).flat_map(move |(line, content)| {
        of_line(content).map(move |text| Word { text, line, at: text.as_ptr().addr() - start })
    })
}

/// The first three words as numbers.
pub(super) fn vector<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Vector> {
    let mut next = || words.next()?.parse().ok().filter(|number: &f64| number.is_finite());
    Some([next()?, next()?, next()?])
}

/// The words of a line up to any comment.
fn of_line(line: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter <= ' ';
    let mut rest = if line.trim_start().starts_with([';', '#']) { "" } else { line };
    std::iter::from_fn(move || {
        let text = rest.trim_start_matches(is_gap);
        if text.is_empty() || text.starts_with("//") {
            return None;
        }
        let length = match text.strip_prefix('"') {
            Some(quoted) => closing_quote(quoted).map(|at| at + 2),
            None => text.find(|letter| is_gap(letter) || letter == '"'),
        };
        let word;
        (word, rest) = text.split_at(length.unwrap_or(text.len()));
        Some(word)
    })
}

/// A backslash escapes a quote, unless that is the last: a Windows folder may end in one.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(at, _)| at);
    quotes.find(|&at| !text[..at].ends_with('\\')).or_else(|| text.rfind('"'))
}
