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
            Err(_) => latin1(bytes),
        },
    }
}

/// Nearly all of such a file is ASCII, which is copied a block at a time.
fn latin1(bytes: &[u8]) -> Cow<'static, str> {
    let mut text = String::with_capacity(bytes.len() + bytes.len() / 64);
    for block in bytes.chunks(256) {
        match str::from_utf8(block) {
            Ok(ascii) if ascii.is_ascii() => text.push_str(ascii),
            _ => text.extend(block.iter().copied().map(char::from)),
        }
    }
    text.into()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'static, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// The lines of `text` with their numbers, from 1. A line ends with LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    // The length of the run of CRs in hand is found once, however long it is.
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
