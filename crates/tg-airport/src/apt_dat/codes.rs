//! What the codes of apt.dat mean.

use super::airport::{Approach, Covering, Designator, LineLights, Marking, Paint, Paving, Shoulder};

pub(super) const ASPHALT: Covering = Covering::Paved(Paving::Asphalt);

/// By code, from 1.
pub(super) const APPROACHES: [Approach; 12] = {
    use Approach::*;
    [Alsf1, Alsf2, Calvert, Calvert2, Ssalr, Ssalf, Sals, Malsr, Malsf, Mals, Odals, Rail]
};

/// 6 to 11 are the helipads and hold lines of version 810, and 20 to 57 the shades of version 1200.
pub(super) fn covering(code: u32) -> Option<Covering> {
    Some(match code {
        1 | 6 | 10 | 20..=38 => ASPHALT,
        2 | 7 | 11 | 50..=57 => Covering::Paved(Paving::Concrete),
        3 | 8 => Covering::Grass,
        4 | 9 => Covering::Dirt,
        5 => Covering::Gravel,
        12 => Covering::LakeBed,
        13 => Covering::Water,
        14 => Covering::Snow,
        15 => Covering::Transparent,
        _ => return None,
    })
}

/// A surface code, plus 100 for each metre of width.
pub(super) fn shoulder(code: u32) -> Option<Option<Shoulder>> {
    let width = (code >= 100).then_some(f64::from(code / 100));
    match covering(code % 100) {
        _ if code >= 100_000 => None,
        Some(Covering::Paved(paving)) => Some(Some(Shoulder { paving, width })),
        _ => code.is_multiple_of(100).then_some(None),
    }
}

/// FlightGear has no textures for the EASA markings, 6 and 7.
pub(super) fn marking(code: u32) -> Option<Marking> {
    use Marking::*;
    [Unmarked, Visual, NonPrecision, Precision, UkNonPrecision, UkPrecision, NonPrecision, Precision]
        .get(code as usize)
        .copied()
}

/// A number up to 36 and whatever follows it. Only L, R and C are painted.
pub(super) fn designator(word: &str) -> Option<Designator> {
    let (digits, suffix) = word.split_at(word.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(word.len()));
    let number = match digits.parse().ok()? {
        0 => 36,
        number @ ..=36 => number,
        _ => return None,
    };
    let letter = suffix.chars().next().map(|letter| letter.to_ascii_uppercase());
    let letter = letter.filter(|&letter| "LRC".contains(letter));
    Some(Designator { number, has_two_digits: digits.len() > 1 || number > 9, letter })
}

pub(super) fn line_lights(code: u32) -> Option<LineLights> {
    Some(match code {
        101 | 107 => LineLights::Centre { is_two_way: code == 101 },
        102 => LineLights::Edge,
        103 => LineLights::Hold,
        104 => LineLights::PulsingHold,
        105 | 108 => LineLights::SafetyZone { is_two_way: code == 105 },
        106 => LineLights::Hazard,
        _ => return None,
    })
}

/// A code plus 50 is the same line with a black border.
pub(super) fn paint(code: u32) -> Option<Paint> {
    let plain = if code > 50 && code != 69 { code - 50 } else { code };
    let [bare, bordered] = match plain {
        1 | 10 | 19 => ["lf_sng_solid_yellow", "lf_sng_solid_yellow_border"],
        2 => ["lf_sng_broken_yellow", "lf_sng_broken_yellow_border"],
        3 => ["lf_dbl_solid_yellow", "lf_dbl_solid_yellow_border"],
        4 | 12 => ["lf_runway_hold", "lf_runway_hold_border"],
        5 | 13 => ["lf_other_hold", "lf_other_hold_border"],
        6 | 14 => ["lf_ils_hold", "lf_ils_hold_border"],
        7 | 11 => ["lf_safetyzone_centerline", "lf_safetyzone_centerline_border"],
        8 => ["lf_sng_lane_queue", "lf_sng_lane_queue_border"],
        9 => ["lf_dbl_lane_queue", "lf_dbl_lane_queue_border"],
        20 | 24 => ["lf_sng_solid_white", "lf_solid_white_border"],
        21 => ["lf_checkerboard_white", "lf_broken_white_border"],
        22 | 23 | 25 => ["lf_broken_white", "lf_broken_white_border"],
        30 | 32 => ["lf_sng_solid_red", "lf_solid_red_border"],
        31 => ["lf_sng_broken_red", "lf_broken_red_border"],
        40 => ["lf_sng_solid_orange", "lf_solid_orange_border"],
        41 => ["lf_sng_solid_blue", "lf_solid_blue_border"],
        42 => ["lf_sng_solid_green", "lf_solid_green_border"],
        _ => return None,
    };
    let width = match plain {
        12 | 14 => 2.0,
        11 => 1.5,
        4 | 6 | 13 | 19 => 1.0,
        7 => 0.75,
        3 | 5 | 9 | 10 | 21 | 24 | 25 | 32 => 0.5,
        _ => 0.25,
    };
    Some(Paint { material: if plain == code { bare } else { bordered }, width })
}
