//! The materials that FlightGear 2020.3 has in every region of the world.

const COVER: &str = "\
    Default Landmass Island SomeSort Unknown Airport AirportKeep \
    Ocean Estuary Lagoon Lake Pond Reservoir DryLake IntermittentLake IntermittentReservoir \
    Stream IntermittentStream Watercourse Canal \
    Bog Marsh SaltMarsh Saline FloodLand Littoral HerbWetlandCover WoodedWetlandCover \
    Glacier PackIce PolarIce SnowCover \
    Rock Cliffs Gravel Sand Dirt Lava Burnt BarrenCover \
    HerbTundra HerbTundraCover BareTundraCover MixedTundraCover WoodedTundraCover \
    Grass Grassland GrassCover SavannaCover Heath Scrub ScrubCover ShrubCover ShrubGrassCover Sclerophyllous \
    DeciduousForest DeciduousBroadCover DeciduousNeedleCover EvergreenForest EvergreenBroadCover EvergreenNeedleCover \
    MixedForest MixedForestCover RainForest \
    DryCrop IrrCrop MixedCrop ComplexCrop NaturalCrop CropGrass CropWood Rice Vineyard Olives Orchard AgroForest \
    DryCropPastureCover IrrCropPastureCover MixedCropPastureCover CropGrassCover CropWoodCover \
    Urban SubUrban Town BuiltUpCover Industrial Port Transport Construction OpenMining Dump \
    Greenspace GolfCourse Cemetery \
    Freeway Road Railroad Asphalt OSM_Road OSM_Railway OSM_Building OSMBuildings \
    grass_rwy dirt_rwy lakebed_taxiway RUNWAY_LIGHTS RWY_LIGHTS \
    BlackSign RedSign YellowSign FramedSign SpecialSign signcase \
    BidirectionalTaper UnidirectionalTaper UnidirectionalTaperGreen UnidirectionalTaperRed";

/// The sections of a runway of any surface.
const SECTIONS: &str = "\
    threshold aim aim_uk tz_three tz_two_a tz_two_b tz_one_a tz_one_b centerline rest taxiway tiedown L C R \
    0l 1l 2l 3l 0r 1r 2r 3r 4r 5r 6r 7r 8r 9r 1c 2c 3c 4c 5c 6c 7c 8c 9c 11";

const PAVED_SECTIONS: &str = "no_threshold dspl_thresh dspl_arrows stopway shoulder shoulder_f heli";

/// Painted lines that also exist with `_border` added.
const BORDERED_PAINT: &str = "\
    sng_solid_yellow dbl_solid_yellow sng_broken_yellow runway_hold ils_hold other_hold safetyzone_centerline \
    sng_lane_queue dbl_lane_queue broken_white";

const OTHER_PAINT: &str = "\
    sng_solid_white sng_solid_red sng_solid_orange sng_solid_green sng_solid_blue sng_broken_red checkerboard_white \
    solid_white_border solid_red_border solid_orange_border solid_green_border solid_blue_border broken_red_border";

const LIGHT_COLOURS: &str = "WHITE YELLOW RED GREEN";
const OTHER_LIGHTS: &str = "BLUE_TAXIWAY GREEN_TAXIWAY YELLOW_PULSE GUARD REIL SEQUENCED VASI";

pub(super) fn names() -> impl Iterator<Item = String> {
    // Each list, with the forms that its words take; `*` stands for the word.
    let families = [
        (COVER, "*"),
        (SECTIONS, "pa_* pc_* dirt_rwy*"),
        (PAVED_SECTIONS, "pa_* pc_*"),
        (BORDERED_PAINT, "lf_* lf_*_border"),
        (OTHER_PAINT, "lf_*"),
        (LIGHT_COLOURS, "RWY_*_LIGHTS RWY_*_MEDIUM_LIGHTS RWY_*_LOW_LIGHTS"),
        (OTHER_LIGHTS, "RWY_*_LIGHTS"),
    ];
    families.into_iter().flat_map(|(words, forms)| {
        words.split(' ').flat_map(move |word| forms.split(' ').map(move |form| form.replace('*', word)))
    })
}
