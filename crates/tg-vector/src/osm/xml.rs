//! OpenStreetMap's XML, as the API, Overpass and JOSM write it.

use std::io::{self, BufRead, Read};
use std::str::FromStr;

use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use tg_core::bucket::Bounds;

use super::element::{ElementId, Kind, Location, Member, Tags, Visitor, WayNode};
use super::error::{OsmError, XmlError};

/// As in a PBF file.
const ELEMENTS_PER_BLOCK: usize = 8000;

pub(super) struct XmlElement {
    id: ElementId,
    location: Option<Location>,
    tags: Vec<(String, String)>,
    nodes: Vec<WayNode>,
    members: Vec<Member>,
    is_deleted: bool,
}

impl XmlElement {
    pub(super) fn visit(&self, visitor: &mut dyn Visitor) {
        let tags: Vec<(&str, &str)> = self.tags.iter().map(|(key, value)| (&**key, &**value)).collect();
        match (self.id, self.location) {
            (ElementId(Kind::Node, id), Some(location)) => visitor.node(id, location, Tags(&tags)),
            (ElementId(Kind::Way, id), _) if visitor.wants_ways() => {
                visitor.way(id, Tags(&tags), &|| self.nodes.clone())
            }
            (ElementId(Kind::Relation, id), _) => visitor.relation(id, Tags(&tags), &|| self.members.clone()),
            _ => {}
        }
    }
}

/// Counts the lines that have been read, for messages.
struct Lines<R> {
    text: DecodingReader<R>,
    line: u64,
}

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(bytes)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Lines<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.text.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        if let (1.., Ok(bytes)) = (count, self.text.fill_buf()) {
            self.line += bytes.iter().take(count).filter(|&&byte| byte == b'\n').count() as u64;
        }
        self.text.consume(count);
    }
}

pub(super) struct XmlReader<R> {
    reader: Reader<Lines<R>>,
    depth: usize,
    has_ended: bool,
    /// The boxes of the `<bounds>` read so far. JOSM writes one for each download.
    pub(super) bounds: Vec<Bounds>,
}

impl<R: BufRead> XmlReader<R> {
    pub(super) fn new(stream: R) -> Self {
        let mut reader = Reader::from_reader(Lines { text: DecodingReader::new(stream), line: 1 });
        reader.config_mut().expand_empty_elements = true;
        Self { reader, depth: 0, has_ended: false, bounds: Vec::new() }
    }

    /// The next elements. There are none at the end of the file.
    pub(super) fn next_block(&mut self) -> Result<Vec<XmlElement>, OsmError> {
        self.read_block().map_err(|cause| OsmError::Xml { line: self.reader.get_ref().line, cause })
    }

    fn read_block(&mut self) -> Result<Vec<XmlElement>, XmlError> {
        let (mut block, mut buffer) = (Vec::new(), Vec::new());
        let (mut open, mut is_in_remark): (Option<XmlElement>, bool) = (None, false);
        while !self.has_ended && block.len() < ELEMENTS_PER_BLOCK {
            buffer.clear();
            match self.reader.read_event_into(&mut buffer)? {
                Event::Decl(declaration) => {
                    if let Some(encoding) = declaration.encoder() {
                        self.reader.get_mut().text.set_encoding(encoding);
                    }
                }
                Event::Start(start) => {
                    self.depth += 1;
                    is_in_remark = start.name().0 == "remark";
                    match (self.depth, start.name().0, &mut open) {
                        (1, "osm", _) => {}
                        (1, root, _) => return Err(XmlError::NoMap(root.to_owned())),
                        (2, "bounds", _) => self.bounds.extend(bounds(&start).ok()),
                        (2, ..) => open = element(&start)?,
                        (_, _, Some(element)) => add_child(element, &start)?,
                        _ => {}
                    }
                }
                Event::End(_) => {
                    (self.depth, is_in_remark) = (self.depth.saturating_sub(1), false);
                    self.has_ended = self.depth == 0;
                    block.extend(open.take_if(|_| self.depth == 1).filter(|element| !element.is_deleted));
                }
                // Overpass answers with what it has when it runs out of time or memory.
                Event::Text(text) if is_in_remark && text.xml10_content().contains("error") => {
                    return Err(XmlError::Remark(text.xml10_content().trim().to_owned()));
                }
                Event::Eof => return Err(XmlError::CutShort),
                _ => {}
            }
        }
        Ok(block)
    }
}

fn kind_named(name: &str) -> Option<Kind> {
    match name {
        "node" => Some(Kind::Node),
        "way" => Some(Kind::Way),
        "relation" => Some(Kind::Relation),
        _ => None,
    }
}

fn element(start: &BytesStart) -> Result<Option<XmlElement>, XmlError> {
    let Some(kind) = kind_named(start.name().0) else { return Ok(None) };
    let [id, lon, lat, action, visible] = attributes(start, ["id", "lon", "lat", "action", "visible"])?;
    Ok(Some(XmlElement {
        id: ElementId(kind, number(start, "id", id)?),
        location: location(start, lon, lat)?,
        tags: Vec::new(),
        nodes: Vec::new(),
        members: Vec::new(),
        is_deleted: action.as_deref() == Some("delete") || visible.as_deref() == Some("false"),
    }))
}

fn add_child(element: &mut XmlElement, start: &BytesStart) -> Result<(), XmlError> {
    match start.name().0 {
        "tag" => {
            let [key, value] = attributes(start, ["k", "v"])?;
            element.tags.extend(key.zip(value).map(|(key, value)| (key.into_owned(), value.into_owned())));
        }
        "nd" => {
            let [id, lon, lat] = attributes(start, ["ref", "lon", "lat"])?;
            // Overpass gives the nodes of a member no ids, and those outside its box no place either.
            let id = if id.is_some() { number(start, "ref", id)? } else { 0 };
            let nodes = element.members.last_mut().map_or(&mut element.nodes, |member| &mut member.nodes);
            nodes.push(WayNode { id, location: location(start, lon, lat)? });
        }
        "member" => {
            let [kind, id, role, lon, lat] = attributes(start, ["type", "ref", "role", "lon", "lat"])?;
            let (kind, id) = (kind.and_then(|name| kind_named(&name)), number(start, "ref", id)?);
            let own = location(start, lon, lat)?.map(|location| WayNode { id, location: Some(location) });
            element.members.push(Member {
                id: ElementId(kind.unwrap_or(Kind::Relation), id),
                is_inner: role.as_deref() == Some("inner"),
                nodes: Vec::from_iter(own),
            });
        }
        _ => {}
    }
    Ok(())
}

type Value<'a> = Option<std::borrow::Cow<'a, str>>;

fn attributes<'a, const N: usize>(start: &'a BytesStart, names: [&str; N]) -> Result<[Value<'a>; N], XmlError> {
    let mut values = [const { None }; N];
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute.map_err(quick_xml::Error::from)?;
        if let Some(index) = names.iter().position(|&name| name == attribute.key.0) {
            values[index] = Some(attribute.normalized_value(XmlVersion::Implicit1_0)?);
        }
    }
    Ok(values)
}

fn number<T: FromStr>(start: &BytesStart, attribute: &'static str, value: Value) -> Result<T, XmlError> {
    let missing = || XmlError::NoNumber { element: start.name().0.to_owned(), attribute };
    value.and_then(|text| text.trim().parse().ok()).ok_or_else(missing)
}

fn location(start: &BytesStart, lon: Value, lat: Value) -> Result<Option<Location>, XmlError> {
    if lon.is_none() && lat.is_none() {
        return Ok(None);
    }
    let degrees = |name, value| {
        let degrees: f64 = number(start, name, value)?;
        if degrees.abs() <= 200.0 { Ok(degrees) } else { number(start, name, None) }
    };
    Ok(Some(Location::nearest(degrees("lon", lon)?, degrees("lat", lat)?)))
}

fn bounds(start: &BytesStart) -> Result<Bounds, XmlError> {
    let [west, south, east, north] =
        attributes(start, ["minlon", "minlat", "maxlon", "maxlat"])?.map(|side| number(start, "side", side));
    Ok(Bounds { west: west?, south: south?, east: east?, north: north? })
}
