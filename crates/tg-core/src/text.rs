//! Text as editors on any system save it.

use std::borrow::Cow;

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1. The mark is dropped.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => decode(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// The lines of `text` with their numbers, from 1. A line ends with LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let unended = text.lines().map(|line| line.trim_end_matches('\r'));
    (1..).zip(unended.flat_map(|line| line.split('\r')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for bytes in
            [&b"S\xC3\xA3o"[..], b"\xEF\xBB\xBFS\xC3\xA3o", b"S\xE3o", b"\xFF\xFES\0\xE3\0o\0", b"\xFE\xFF\0S\0\xE3\0o"]
        {
            assert_eq!(decode(bytes), "São");
        }
    }

    #[test]
    fn every_line_end_gives_the_same_numbers() {
        for text in ["a\n\nb\n", "a\r\n\r\nb", "a\r\rb\r"] {
            assert_eq!(lines(text).collect::<Vec<_>>(), [(1, "a"), (2, ""), (3, "b")]);
        }
    }
}
