//! Contents and surface flags: their names, and which of them each game reads.

use tg_core::report::Reporter;

use super::error::SettingError;

pub(crate) const CONTENTS_SOLID: u32 = 0x1;
/// Lava, slime, water and mist.
pub(crate) const CONTENTS_LIQUID: u32 = 0x78;
/// Solid, window and the liquids.
pub(crate) const CONTENTS_VISIBLE: u32 = 0x7B;
pub(crate) const CONTENTS_DETAIL: u32 = 0x800_0000;
pub(crate) const CONTENTS_LADDER: u32 = 0x2000_0000;
pub(crate) const SURFACE_LIGHT: u32 = 0x1;
pub(crate) const SURFACE_SKY: u32 = 0x4;
pub(crate) const SURFACE_HINT: u32 = 0x100;
pub(crate) const SURFACE_SKIP: u32 = 0x200;

/// One of the two bit fields of a face.
pub(crate) struct BitField {
    what: &'static str,
    /// Quake 2's names.
    names: &'static [(&'static str, u32)],
    /// SiN's words.
    words: &'static str,
    /// SiN's words that take a value, with how many numbers. `directstyle` takes a name.
    valued_words: &'static [(&'static str, usize)],
}

pub(crate) const CONTENTS: BitField = BitField {
    what: "contents",
    names: &[
        ("solid", CONTENTS_SOLID),
        ("window", 0x2),
        ("lava", 0x8),
        ("slime", 0x10),
        ("water", 0x20),
        ("mist", 0x40),
        ("playerclip", 0x1_0000),
        ("monsterclip", 0x2_0000),
        ("origin", 0x100_0000),
        ("detail", CONTENTS_DETAIL),
        ("translucent", 0x1000_0000),
        ("ladder", CONTENTS_LADDER),
    ],
    words: "solid window fence lava slime water mist playerclip monsterclip origin detail translucent ladder",
    valued_words: &[],
};

pub(crate) const SURFACE: BitField = BitField {
    what: "surface flag",
    names: &[
        ("light", SURFACE_LIGHT),
        ("slick", 0x2),
        ("sky", SURFACE_SKY),
        ("warp", 0x8),
        ("trans33", 0x10),
        ("trans66", 0x20),
        ("flowing", 0x40),
        ("nodraw", 0x80),
        ("hint", SURFACE_HINT),
        ("skip", SURFACE_SKIP),
    ],
    words: "light masked sky warping nonlit nofilter conveyor nodraw hint skip wavy ricochet prelit mirror",
    valued_words: &[
        ("lightvalue", 1),
        ("friction", 1),
        ("restitution", 1),
        ("direct", 1),
        ("directangle", 1),
        ("translucence", 1),
        ("trans_mag", 1),
        ("trans_angle", 1),
        ("animtime", 1),
        ("nonlitvalue", 1),
        ("color", 3),
        ("directstyle", 0),
    ],
};

/// How a game's faces end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlagSyntax {
    /// With the texture's scale.
    Absent,
    /// With contents, flags and value.
    Numbers,
    /// With SiN's words, such as `+detail`.
    Words,
}

/// The user's contents or surface flags, as the game takes them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flags {
    pub(crate) bits: u32,
    /// For SiN. Each has a space before it.
    pub(crate) words: String,
}

impl BitField {
    /// Reads names and numbers with commas between them. The game reads the bits in `usable`; others earn a warning.
    pub(super) fn resolve(
        &self,
        list: Option<&str>,
        syntax: FlagSyntax,
        usable: u32,
        game: &str,
        reporter: &dyn Reporter,
    ) -> Result<Flags, SettingError> {
        let mut flags = Flags::default();
        for item in list.unwrap_or_default().split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let item = item.to_ascii_lowercase();
            match (self.bits(&item), self.word(&item)) {
                (Some(bits @ (CONTENTS_DETAIL | CONTENTS_LADDER)), _) if bits & usable != 0 => flags.bits |= bits,
                (_, Some(word)) if syntax == FlagSyntax::Words => flags.words += &format!(" {word}"),
                (Some(bits), _) if bits & !usable == 0 => flags.bits |= bits,
                (None, None) if !item.starts_with(['+', '-']) => {
                    let names = self.names.iter().map(|&(name, _)| name);
                    let known: Vec<_> =
                        if syntax == FlagSyntax::Words { self.words.split(' ').collect() } else { names.collect() };
                    return Err(SettingError::Flag { what: self.what, name: item, known: known.join(", ") });
                }
                _ => reporter.warn(&format_args!("ignoring the {} {item}: not available for {game}", self.what)),
            }
        }
        Ok(flags)
    }

    /// SiN's words for `bits`, each with a space before it.
    pub(crate) fn words_for(&self, bits: u32) -> String {
        self.names.iter().filter(|(_, bit)| bits & bit != 0).map(|(name, _)| format!(" +{name}")).collect()
    }

    /// The bit that a name stands for, with or without a plus, or else a number in decimal or hexadecimal.
    pub(crate) fn bits(&self, item: &str) -> Option<u32> {
        let named = self.names.iter().find(|(name, _)| *name == item.trim_start_matches('+')).map(|&(_, bit)| bit);
        named.or_else(|| item.strip_prefix("0x").map_or_else(|| item.parse(), |hex| u32::from_str_radix(hex, 16)).ok())
    }

    /// `item` as SiN writes it. SiN has more words than any list gives, so any word with a sign is taken.
    fn word(&self, item: &str) -> Option<String> {
        let is_name = |text: &str| {
            text.starts_with(|first: char| first.is_ascii_alphabetic())
                && text.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_')
        };
        if let Some((name, value)) = item.split_once('=') {
            let &(_, count) = self.valued_words.iter().find(|(known, _)| *known == name)?;
            let numbers: Vec<_> = value.split(' ').map(|word| word.parse().is_ok_and(f64::is_finite)).collect();
            let is_valid = if count == 0 { is_name(value) } else { numbers == vec![true; count] };
            is_valid.then(|| format!("{name} {value}"))
        } else if item.strip_prefix(['+', '-']).is_some_and(is_name) {
            Some(item.into())
        } else {
            self.words.split(' ').any(|known| known == item).then(|| format!("+{item}"))
        }
    }
}
