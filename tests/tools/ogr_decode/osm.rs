//! OpenStreetMap files, as extracts, Overpass and JOSM give them.

use std::io::Write;

use super::fixtures::{area_types, assert_near, polygons, square_degrees};
use crate::support::{Run, Scratch, shared};

/// Square degrees in `square(10.02, 12.02, 0.02)`.
const POND: f64 = 0.0004;

pub(crate) fn square(west: f64, south: f64, side: f64) -> Vec<(f64, f64)> {
    vec![(west, south), (west + side, south), (west + side, south + side), (west, south + side), (west, south)]
}

/// A map, with one element on each line.
#[derive(Clone, Default)]
pub(crate) struct Map {
    places: Vec<(f64, f64)>,
    ways: Vec<String>,
    relations: Vec<String>,
}

fn tag_list(tags: &str) -> String {
    let pairs = tags.split_whitespace().filter_map(|tag| tag.split_once('='));
    pairs.map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect()
}

impl Map {
    /// Ways are numbered from 1. `tags` are as `key=value key=value`.
    pub(crate) fn way(mut self, places: &[(f64, f64)], tags: &str) -> Self {
        let mut nodes = String::new();
        for place in places {
            self.places.extend(Some(place).filter(|place| !self.places.contains(place)));
            nodes += &format!("<nd ref='{}'/>", self.places.iter().position(|known| known == place).unwrap() + 1);
        }
        self.ways.push(format!("<way id='{}'>{nodes}{}</way>", self.ways.len() + 1, tag_list(tags)));
        self
    }

    fn multipolygon(mut self, members: &[(u32, &str)], tags: &str) -> Self {
        let members: String =
            members.iter().map(|(id, role)| format!("<member type='way' ref='{id}' role='{role}'/>")).collect();
        self.relations.push(format!(
            "<relation id='4711'>{members}{}</relation>",
            tag_list(&format!("type=multipolygon {tags}"))
        ));
        self
    }

    fn lines(&self) -> Vec<String> {
        let nodes =
            (1..).zip(&self.places).map(|(id, (lon, lat))| format!("<node id='{id}' lon='{lon}' lat='{lat}'/>"));
        nodes.chain(self.ways.clone()).chain(self.relations.clone()).collect()
    }

    pub(crate) fn xml(&self) -> String {
        document(&self.lines())
    }

    fn without(&self, start: &str) -> String {
        document(&Vec::from_iter(self.lines().into_iter().filter(|line| !line.starts_with(start))))
    }
}

fn document(lines: &[String]) -> String {
    format!("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n{}\n</osm>\n", lines.join("\n"))
}

fn decode(xml: impl AsRef<[u8]>, options: &str) -> (Scratch, Run) {
    let scratch = Scratch::new();
    scratch.write("map.osm", xml);
    let run = scratch.line(&format!("ogr-decode work map.osm {options}"));
    (scratch, run)
}

/// A lake in two ways, with an island of a hundredth of its area.
fn lake(own_tags: &str, relation_tags: &str) -> Map {
    let shore = square(10.02, 12.02, 0.02);
    let ways =
        Map::default().way(&shore[..3], own_tags).way(&shore[2..], own_tags).way(&square(10.029, 12.029, 0.002), "");
    ways.multipolygon(&[(1, "outer"), (2, "outer"), (3, "inner")], relation_tags)
}

#[test]
fn a_map_gives_the_same_polygons_however_it_was_saved() {
    let map = lake("", "natural=water name=Étang").way(&[(10.01, 12.06), (10.2, 12.07)], "highway=primary");
    let (scratch, run) = decode(map.xml(), "--rules osm");
    run.succeeds();
    assert_near(square_degrees(&scratch, "work/Lake"), 0.99 * POND, 1e-6);

    let xml = map.xml();
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bzipped = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    let mut zipped = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zipped.start_file("download/map.osm", zip::write::SimpleFileOptions::default()).unwrap();
    for packer in [&mut gzipped as &mut dyn Write, &mut bzipped, &mut zipped] {
        packer.write_all(xml.as_bytes()).unwrap();
    }
    let deleted = "<way action='delete' id='9'><nd ref='1'/><nd ref='2'/><tag k='highway' v='trunk'/></way></osm>";
    let utf16 = format!("\u{feff}{}", xml.replace("UTF-8", "UTF-16"));
    for (name, content) in [
        ("map.osm.gz", gzipped.finish().unwrap()),
        ("MAP.OSM.BZ2", bzipped.finish().unwrap()),
        ("map.zip", zipped.finish().unwrap().into_inner()),
        ("josm.osm", xml.replace("id='", "id='-").replace("ref='", "ref='-").replace("</osm>", deleted).into()),
        ("interpreter", document(&Vec::from_iter(map.lines().into_iter().rev())).into()),
        ("windows.xml", format!("\u{feff}{}", xml.replace('\n', "\r\n")).into()),
        ("utf16.osm", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("latin.osm", xml.replace("UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect()),
    ] {
        scratch.write(name, content);
        scratch.line(&format!("ogr-decode --rules osm from-{name} {name}")).succeeds();
        for folder in ["Lake", "Road"] {
            let [found, right] =
                [format!("from-{name}"), "work".into()].map(|root| polygons(&scratch, &format!("{root}/{folder}")));
            assert_eq!(found, right, "{name}");
        }
    }
}

#[test]
fn overpass_may_put_the_places_into_the_ways_and_the_ways_into_the_relations() {
    let nodes = |west: f64, id: &str| -> String {
        square(west, 12.02, 0.02).iter().map(|(lon, lat)| format!("<nd {id} lat='{lat}' lon='{lon}'/>")).collect()
    };
    let water = tag_list("type=multipolygon natural=water");
    let lines = [
        format!("<way id='1'><bounds minlat='0'/>{}{water}</way>", nodes(10.02, "ref='5'")),
        format!(
            "<relation id='1'><member type='way' ref='2' role='outer'>{}</member>{water}</relation>",
            nodes(10.06, "")
        ),
    ];
    let (scratch, run) = decode(document(&lines), "--rules osm");
    run.succeeds();
    assert_near(square_degrees(&scratch, "work"), 2.0 * POND, 1e-6);
}

#[test]
fn a_file_that_is_not_a_whole_map_is_refused_with_its_line() {
    let xml = lake("", "natural=water").xml();
    for (content, words) in [
        (xml.replace("</osm>", "<remark> runtime error: Query timed out </remark></osm>"), ["line 15", "timed out"]),
        (xml.replace("</osm>", ""), ["line 16", "cut short"]),
        (xml.replace("lat='12.04'", "lat='12,04'"), ["line 5", "<node> has no number as its lat"]),
        (xml.replace("osm ", "osmChange ").replace("/osm", "/osmChange"), ["line 2", "<osmChange>"]),
    ] {
        let (scratch, run) = decode(content, "--rules osm --continue-on-errors");
        run.fails(1, &["map.osm", words[0], words[1]]);
        assert!(polygons(&scratch, "work").is_empty());
    }
}

#[test]
fn an_area_is_an_area_as_a_way_and_as_a_relation_of_either_style() {
    let whole =
        Map::default().way(&square(10.02, 12.02, 0.02), "natural=water").way(&square(10.029, 12.029, 0.002), "");
    for (map, right) in [
        (Map::default().way(&square(10.02, 12.02, 0.02), "waterway=riverbank"), POND),
        (lake("", "waterway=riverbank"), 0.99 * POND),
        (lake("natural=water", ""), 0.99 * POND),
        (whole.clone().multipolygon(&[(1, "outer"), (2, "inner")], ""), 0.99 * POND),
        (whole.multipolygon(&[(1, ""), (2, "inner")], "natural=water"), 0.99 * POND),
    ] {
        let (scratch, run) = decode(map.xml(), "--rules osm");
        run.succeeds();
        assert_near(square_degrees(&scratch, "work"), right, 1e-6);
    }
}

#[test]
fn a_closed_way_is_a_line_or_an_area_but_not_both() {
    let closed = |tags| Map::default().way(&square(10.02, 12.02, 0.02), tags).xml();
    let is_area = |tags, layer| {
        let (scratch, run) = decode(closed(tags), &format!("--line-width 1 {layer}"));
        run.succeeds();
        let area = square_degrees(&scratch, "work");
        assert!(area > 0.0 && area < POND * 1.000_001, "{tags}");
        area > POND / 2.0
    };
    assert!(
        is_area("man_made=works", "") && is_area("highway=pedestrian area=yes", "") && is_area("natural=coastline", "")
    );
    assert!(
        !is_area("highway=primary", "") && !is_area("man_made=works", "lines") && !is_area("natural=cliff", "lines")
    );
}

#[test]
fn what_an_extract_cuts_is_kept_where_it_can_be_and_named() {
    let lake = lake("", "natural=water");
    let round: Vec<_> = (0..=40).map(|step| f64::from(step % 40) / 40.0 * std::f64::consts::TAU).collect();
    let round: Vec<_> = round.iter().map(|angle| (10.05 + 0.01 * angle.cos(), 12.05 + 0.01 * angle.sin())).collect();
    let road: Vec<_> = (0..6).map(|step| (10.01 + f64::from(step) / 100.0, 12.05)).collect();
    for (xml, right, words) in [
        (lake.without("<way id='3'"), POND, "kept as far as it goes (1): relation 4711"),
        (lake.without("<way id='2'"), 0.0, "left out (1): relation 4711"),
        (Map::default().way(&round, "natural=water").without("<node id='1'"), 3.127e-4, "as far as it goes (1): way 1"),
        (Map::default().way(&road, "highway=primary").without("<node id='3'"), 0.03 * 10.0 / 110_620.0, "(1): way 1"),
    ] {
        let (scratch, run) = decode(xml, "--rules osm");
        run.fails(0, &[words]);
        assert_near(square_degrees(&scratch, "work"), right, 1e-3);
    }
}

#[test]
fn any_tag_can_be_matched_or_queried_and_a_typing_error_is_refused() {
    let map =
        Map::default().way(&square(10.02, 12.02, 0.02), "landuse=forest ele=12 source=survey leaf_type=mixed a:b=c");
    let scratch = Scratch::new();
    scratch.write("map.osm", map.way(&square(10.06, 12.02, 0.01), "landuse=meadow").xml());
    for (number, condition) in [
        "match = { ele = 12 }",
        "match = { source = 'survey', LEAF_TYPE = 'mixed' }",
        "where = \"leaf_type IN ('mixed', 'a b') AND name IS NULL\"",
        r#"where = '''"a:b" = 'c' '''"#,
        r#"where = '''other_tags LIKE '%"leaf_type"=>"mixed"%' '''"#,
        "where = \"osm_way_id = '1' AND osm_id IS NULL\"",
    ]
    .into_iter()
    .enumerate()
    {
        scratch.write("rules.toml", format!("[[rule]]\n{condition}\n"));
        scratch.line(&format!("ogr-decode --rules rules.toml work{number} map.osm")).succeeds();
        assert_near(square_degrees(&scratch, &format!("work{number}")), POND, 1e-6);
    }
    scratch.line("ogr-decode --where landsue='forest' work map.osm").fails(1, &["no column landsue"]);
    scratch.line("ogr-decode work map.osm polygons").fails(1, &["no layer polygons", "multipolygons"]);
}

#[test]
fn hidden_things_are_left_out_and_dry_ones_are_dry() {
    for (tags, right) in [
        ("landuse=reservoir covered=yes", ""),
        ("natural=water water=canal tunnel=culvert", ""),
        ("waterway=stream location=underground", ""),
        ("highway=tertiary ice_road=yes", ""),
        ("natural=water intermittent=yes salt=yes", "DryLake"),
        ("natural=water seasonal=spring", "IntermittentLake"),
        ("natural=water intermittent=no", "Lake"),
        ("waterway=river intermittent=yes seasonal=yes", "IntermittentStream"),
        ("natural=wetland wetland=mangrove", "RainForest"),
    ] {
        let (scratch, run) = decode(Map::default().way(&square(10.02, 12.02, 0.0001), tags).xml(), "--rules osm");
        run.succeeds();
        let mut found = area_types(&scratch, "work");
        found.dedup();
        assert_eq!(found.concat(), right, "{tags}");
    }
}

/// With `OSM_CONFIG_FILE`, GDAL's driver reads the file.
#[test]
fn real_extracts_give_the_roads_and_areas_that_gdal_finds() {
    let Some(extract) = shared("data/osm/liechtenstein.osm.pbf") else { return };
    let scratch = Scratch::new();
    let folder = scratch.line("pkg-config --variable=datadir gdal").succeeds().stdout;
    let config = ["osmconf.ini", "gdal/osmconf.ini"].map(|name| std::path::Path::new(folder.trim()).join(name));
    let config = config.iter().find(|path| path.exists()).unwrap();
    for (layer, query) in [("lines", "highway = 'primary'"), ("multipolygons", "building = 'church'")] {
        let arguments =
            |folder: &str| [&format!("{folder}-{layer}"), &extract, layer, "--where", query].map(str::to_owned);
        scratch.run("ogr-decode", &arguments("ours")).succeeds();
        Run::of(scratch.command("ogr-decode").args(arguments("gdal")).env("OSM_CONFIG_FILE", config)).succeeds();
        let [ours, gdal] = ["ours", "gdal"].map(|folder| square_degrees(&scratch, &format!("{folder}-{layer}")));
        assert!(gdal > 0.0);
        assert_near(ours, gdal, 1e-6);
    }
    scratch.assert_same("ours-lines", "gdal-lines");
}

#[test]
fn a_member_of_an_unknown_kind_is_damage() {
    let field = |number: u8, bytes: &[u8]| [&[number << 3 | 2, bytes.len() as u8], bytes].concat();
    let blob = |kind: &str, block: &[u8]| {
        let raw = field(1, block);
        let header = [field(1, kind.as_bytes()), vec![3 << 3, raw.len() as u8]].concat();
        [vec![0, 0, 0, header.len() as u8], header, raw].concat()
    };
    let file = |member_kind: u8| {
        let strings = ["", "type", "multipolygon", "natural", "water"].map(|text| field(1, text.as_bytes())).concat();
        let tags = [vec![1 << 3, 1], field(2, &[1, 3]), field(3, &[2, 4])].concat();
        let relation = [tags, field(8, &[0]), field(9, &[2]), field(10, &[member_kind])].concat();
        let block = [field(1, &strings), field(2, &field(4, &relation))].concat();
        [blob("OSMHeader", &field(4, b"OsmSchema-V0.6")), blob("OSMData", &block)].concat()
    };
    decode(file(1), "--rules osm").1.succeeds();
    decode(file(7), "--rules osm").1.fails(1, &["map.osm", "block 2 holds a damaged element"]);
}

#[test]
fn a_file_that_says_it_is_sorted_gives_the_same_polygons_unless_that_is_untrue() {
    let scratch = Scratch::new();
    let nodes = "n1 x10.02 y12.02\nn2 x10.04 y12.02\nn3 x10.04 y12.04\nn4 x10.02 y12.04\n";
    // A block holds 8,000 ways. The lake's one way is in the middle of 50 blocks.
    let ways = |ids: std::ops::Range<u32>| ids.map(|id| format!("w{id} Nn1,n2,n3,n4,n1\n")).collect::<String>();
    let [before, after] = [ways(1..200_000), ways(200_000..400_000)];
    let lake = "r1 Ttype=multipolygon,natural=water Mw200000@outer\n";
    let decode = |name: &str, parts: [&str; 4]| {
        scratch.write("map.opl", parts.concat());
        scratch.line(&format!("osmium cat --output-header=sorting=Type_then_ID -o {name}.pbf map.opl")).succeeds();
        scratch.line(&format!("ogr-decode --threads 1 --rules osm {name} {name}.pbf"))
    };
    decode("sorted", [nodes, &before, &after, lake]).succeeds();
    assert_near(square_degrees(&scratch, "sorted"), POND, 1e-6);
    decode("untrue", [nodes, &before, lake, &after]).fails(1, &["untrue.pbf", "says that it is sorted"]);
}
