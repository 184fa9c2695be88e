//! Changes to the bytes of an existing map. Everything else in it stays as it is.

use std::ops::Range;

use super::document::Entity;

/// Replacements that do not overlap.
#[derive(Debug, Default)]
pub(super) struct Edits(Vec<(Range<usize>, Vec<u8>)>);

impl Edits {
    pub(super) fn replace(&mut self, span: Range<usize>, text: impl Into<Vec<u8>>) {
        self.0.push((span, text.into()));
    }

    pub(super) fn insert(&mut self, at: usize, text: impl Into<Vec<u8>>) {
        self.replace(at..at, text);
    }

    /// Call it once for each name.
    pub(super) fn set_key(&mut self, entity: &Entity, name: &str, value: &str) {
        if let (None, Some(last)) = (entity.value(name), entity.keys.last()) {
            self.insert(last.span.end, format!("\n\"{name}\" \"{value}\""));
        }
        for key in entity.keys.iter().filter(|key| key.name == name && key.value != value) {
            self.replace(key.span.clone(), format!("\"{value}\""));
        }
    }

    /// `old` with the edits and then `ending`, all with the line ends of `old`.
    pub(super) fn apply(mut self, old: &[u8], ending: &[u8]) -> Vec<u8> {
        let line_end: &[u8] = if old.windows(2).any(|pair| pair == b"\r\n") { b"\r\n" } else { b"\n" };
        let push = |bytes: &mut Vec<u8>, text: &[u8]| {
            for line in text.split_inclusive(|&byte| byte == b'\n') {
                bytes.extend(
                    line.strip_suffix(b"\n").map_or([line, &[]], |line| [line, line_end]).into_iter().flatten(),
                );
            }
        };
        self.0.sort_by_key(|(span, _)| span.start);
        let (mut bytes, mut copied) = (Vec::with_capacity(old.len() + ending.len()), 0);
        for (span, text) in self.0 {
            bytes.extend(&old[copied..span.start]);
            push(&mut bytes, &text);
            copied = span.end;
        }
        bytes.extend(&old[copied..]);
        if !old.ends_with(b"\n") {
            bytes.extend(line_end);
        }
        push(&mut bytes, ending);
        bytes
    }
}
