//! Packing text whose writer knows where it repeats itself.
//!
//! A general packer spends its time searching for repeats, and no crate takes them ready-made. This one only codes
//! them, as one block of deflate (RFC 1951).

use super::huffman::{Bits, Stream, code};

/// Deflate, no flags, no time, an unknown system.
const GZIP_HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];

/// How far back a repeat may reach.
pub(crate) const WINDOW: usize = 1 << 15;

/// Fewer digits cost less spelt out.
const MIN_LENGTH: usize = 4;
const MAX_LENGTH: usize = 32;

const END_OF_BLOCK: usize = 256;
const LETTER_SYMBOLS: usize = 286;
const DISTANCE_SYMBOLS: usize = 30;
const MAX_WORD_BITS: u32 = 15;

/// The order in which the header lists the code that its own lengths are in.
const HEADER_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const MAX_HEADER_BYTES: usize = 320;

/// `length` bytes from `start` equal those `distance` before them.
struct Repeat {
    start: u32,
    length: u16,
    distance: u16,
}

/// Packs a text of less than 4 GiB. A wrong hint makes the file larger, but never wrong.
pub(crate) struct Guided<'a> {
    text: &'a [u8],
    repeats: Vec<Repeat>,
    /// The end of the last repeat.
    done: usize,
    /// How often each letter and length occurs, and each distance.
    letter_counts: [u32; LETTER_SYMBOLS],
    distance_counts: [u32; DISTANCE_SYMBOLS],
}

impl<'a> Guided<'a> {
    /// With room for this many `hints`.
    pub(crate) fn new(text: &'a [u8], hints: usize) -> Self {
        let (letter_counts, distance_counts) = ([0; LETTER_SYMBOLS], [0; DISTANCE_SYMBOLS]);
        Self { text, repeats: Vec::with_capacity(hints), done: 0, letter_counts, distance_counts }
    }

    /// Says that the text at `start` may repeat that at `earlier`, as far as `end` at most. Hints come in order.
    #[inline(always)]
    pub(crate) fn hint(&mut self, start: usize, end: usize, earlier: usize) {
        let (distance, start) = (start.wrapping_sub(earlier), start.max(self.done));
        if !(1..=WINDOW.min(start)).contains(&distance) || end < start + MIN_LENGTH {
            return;
        }
        let length = self.common_length(start, start - distance).min(end - start);
        if length >= MIN_LENGTH {
            self.count_letters(start);
            self.letter_counts[length_symbol(length).0] += 1;
            self.distance_counts[distance_symbol(distance).0] += 1;
            self.repeats.push(Repeat { start: start as u32, length: length as u16, distance: distance as u16 });
            self.done = start + length;
        }
    }

    #[inline(always)]
    fn common_length(&self, start: usize, earlier: usize) -> usize {
        let words = |at: usize| Some(self.text.get(at..)?.first_chunk::<MAX_LENGTH>()?.as_chunks().0);
        let (Some(ours), Some(theirs)) = (words(start), words(earlier)) else { return 0 };
        let [first, second] = [0, 1].map(|half| {
            (u128::from_le_bytes(ours[half]) ^ u128::from_le_bytes(theirs[half])).trailing_zeros() as usize / 8
        });
        first + if first == MAX_LENGTH / 2 { second } else { 0 }
    }

    #[inline(always)]
    fn count_letters(&mut self, end: usize) {
        for &letter in &self.text[self.done..end] {
            self.letter_counts[usize::from(letter)] += 1;
        }
    }

    /// The gzip file.
    pub(crate) fn pack(mut self) -> Vec<u8> {
        self.count_letters(self.text.len());
        self.letter_counts[END_OF_BLOCK] = 1;
        let letters = code(&self.letter_counts, MAX_WORD_BITS);
        let distances = code(&self.distance_counts, MAX_WORD_BITS);
        // No word takes more than two bytes, and no extra bits do either.
        let words: usize = self.letter_counts.iter().map(|&count| count as usize).sum();
        let mut stream = Stream::new(&GZIP_HEADER, MAX_HEADER_BYTES + 2 * words + 6 * self.repeats.len());
        put_header(&mut stream, &letters, &distances);

        let word = |code: &[Bits], (symbol, extra): (usize, Bits)| code[symbol].then(extra);
        let mut done = 0;
        for &Repeat { start, length, distance } in &self.repeats {
            self.text[done..start as usize].iter().for_each(|&letter| stream.put(letters[usize::from(letter)]));
            stream.put(word(&letters, length_symbol(length.into())));
            stream.put(word(&distances, distance_symbol(distance.into())));
            done = start as usize + usize::from(length);
        }
        self.text[done..].iter().for_each(|&letter| stream.put(letters[usize::from(letter)]));
        stream.put(letters[END_OF_BLOCK]);
        let mut packed = stream.finish();
        packed.extend(super::trailer(self.text).as_flattened());
        packed
    }
}

/// Both lengths and distances are like floats: a symbol holds the size and the leading `precision` bits after the
/// first, and the rest follow as they are.
#[inline(always)]
fn split(value: usize, precision: u32) -> (usize, Bits) {
    let extra = (value | 1 << precision).ilog2() - precision;
    (((extra as usize) << precision) + (value >> extra), Bits::new(value & ((1 << extra) - 1), extra))
}

#[inline(always)]
fn length_symbol(length: usize) -> (usize, Bits) {
    let (symbol, extra) = split(length - 3, 2);
    (END_OF_BLOCK + 1 + symbol, extra)
}

#[inline(always)]
fn distance_symbol(distance: usize) -> (usize, Bits) {
    split(distance - 1, 1)
}

/// Starts the last block, and gives the lengths of the words of its two codes.
fn put_header(stream: &mut Stream, letters: &[Bits], distances: &[Bits]) {
    let lengths: Vec<u32> = letters.iter().chain(distances).map(|word| word.count).collect();
    let zero_runs = lengths.chunk_by(|&one, &next| one == 0 && next == 0).flat_map(|run| run.chunks(138));
    let mut symbols = Vec::new();
    for run in zero_runs {
        match run.len() {
            count @ 11.. => symbols.push((18, Bits::new(count - 11, 7))),
            count @ 3.. => symbols.push((17, Bits::new(count - 3, 3))),
            _ => symbols.extend(run.iter().map(|&length| (length as usize, Bits::default()))),
        }
    }
    let mut counts = [0; HEADER_ORDER.len()];
    symbols.iter().for_each(|&(symbol, _)| counts[symbol] += 1);
    let words = code(&counts, 7);

    let (is_last, has_own_codes) = (Bits::new(1, 1), Bits::new(2, 2));
    stream.put(is_last.then(has_own_codes));
    stream.put(Bits::new(LETTER_SYMBOLS - 257, 5).then(Bits::new(DISTANCE_SYMBOLS - 1, 5)));
    stream.put(Bits::new(HEADER_ORDER.len() - 4, 4));
    HEADER_ORDER.into_iter().for_each(|symbol| stream.put(Bits::new(words[symbol].count as usize, 3)));
    symbols.into_iter().for_each(|(symbol, extra)| stream.put(words[symbol].then(extra)));
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    /// Both zlib-rs and libdeflate must read it.
    fn assert_unpacks_to(packed: &[u8], text: &[u8]) {
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(packed).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == text && super::super::unpack_exactly(packed, &mut unpacked));
    }

    #[test]
    fn any_hints_give_back_the_text() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (size, letters) = (random.usize(..1 << (seed % 18)), random.u8(..) >> random.u32(..8));
            let (mut text, mut hints) = (Vec::new(), Vec::new());
            while text.len() < size {
                let (start, earlier) = (text.len(), random.usize(..=text.len()));
                hints.push((start.saturating_sub(random.usize(..3)), start + random.usize(..50), earlier));
                let copied = (earlier..start).take(random.usize(..40)).len();
                text.extend_from_within(earlier..earlier + copied);
                text.extend((0..random.usize(1..4)).map(|_| random.u8(..=letters)));
            }
            let mut guided = Guided::new(&text, 0);
            hints.into_iter().for_each(|(start, end, earlier)| guided.hint(start, end, earlier));
            assert_unpacks_to(&guided.pack(), &text);
        }
    }

    #[test]
    fn counts_that_double_do_not_make_words_too_long() {
        let text: Vec<u8> = (0..20).flat_map(|letter| vec![letter; 1 << letter]).collect();
        assert_unpacks_to(&Guided::new(&text, 0).pack(), &text);
    }

    #[test]
    fn a_repeat_reaches_to_the_end_of_the_window_and_no_further() {
        for (distance, repeats) in [(WINDOW, 1), (WINDOW + 1, 0)] {
            let text = vec![7; distance + 99];
            let mut guided = Guided::new(&text, 0);
            guided.hint(distance, usize::MAX, 0);
            assert_eq!(guided.repeats.len(), repeats);
            assert_unpacks_to(&guided.pack(), &text);
        }
    }
}
