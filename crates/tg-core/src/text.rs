//! Text as editors on any system save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, mem};

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1. The mark is dropped.
///
/// ```
/// assert_eq!(tg_core::text::decode(b"S\xE3o Tom\xE9"), "São Tomé");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // No one call will do: apt.dat is Latin-1 in some releases and UTF-8 in others, and has no mark in either.
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => decode(&bytes[mark..]),
        Some((utf16, _)) => utf16.decode(bytes).0,
        None => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            // Each call touches twice the memory of its input, so it is given blocks.
            Err(_) => String::from_iter(bytes.chunks(1 << 16).map(mem::decode_latin1)).into(),
        },
    }
}

/// The lines of `text` with their numbers, from 1. A line ends with LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    // Counting a run of CRs once, at its start, keeps the time linear.
    let mut lone_returns = 0;
    (1..).zip(std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, ending) = Some(rest.split_at(end)).filter(|_| !rest.is_empty())?;
        if lone_returns == 0 {
            let after = ending.trim_start_matches('\r');
            match after.strip_prefix('\n').or(after.is_empty().then_some(after)) {
                Some(next) => rest = next,
                None => lone_returns = ending.len() - after.len(),
            }
        }
        if lone_returns > 0 {
            (rest, lone_returns) = (&ending[1..], lone_returns - 1);
        }
        Some(line)
    }))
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
    fn latin1_is_not_taken_for_utf8_in_any_part() {
        let bytes = [&b"\xE3"[..], &[b'a'; 600], b"\xC3\xA3"].concat();
        assert_eq!(decode(&bytes), format!("ã{}Ã£", "a".repeat(600)));
    }

    #[test]
    fn returns_before_a_line_feed_are_one_line_end_and_others_one_each() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..9)).filter_map(|_| random.choice(['é', '\r', '\n'])).collect();
            let right = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
            assert!(lines(&text).map(|(_, line)| line).eq(right), "{text:?}");
        }
    }

    #[test]
    fn every_line_end_gives_the_same_numbers() {
        for text in ["a\n\nb\n", "a\r\n\r\nb", "a\r\rb\r"] {
            assert_eq!(lines(text).collect::<Vec<_>>(), [(1, "a"), (2, ""), (3, "b")]);
        }
    }
}
