//! A strict reader of maps that shares nothing with the writer. A coordinate that is not whole is a failure.

use std::collections::BTreeMap;

use super::solids::corners;

pub(super) type Point = [i64; 3];

#[derive(Debug, PartialEq)]
pub(super) struct Face {
    pub(super) points: [Point; 3],
    pub(super) texture: String,
    /// All that follows the texture.
    pub(super) ending: String,
}

pub(super) type Brush = Vec<Face>;

/// X, Y, Z, S and T, column by column.
pub(super) type Patch = Vec<Vec<[i64; 5]>>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entity {
    pub(super) keys: BTreeMap<String, String>,
    pub(super) brushes: Vec<Brush>,
    pub(super) patches: Vec<Patch>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Map {
    pub(super) entities: Vec<Entity>,
}

impl Map {
    pub(super) fn parse(bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("//"));
        let mut entities = Vec::new();
        while let Some(line) = lines.next() {
            assert_eq!(line, "{");
            entities.push(entity(&mut lines));
        }
        Self { entities }
    }

    pub(super) fn classes(&self) -> Vec<&str> {
        self.entities.iter().map(|entity| entity.keys["classname"].as_str()).collect()
    }

    /// The brushes of the first surface.
    pub(super) fn surface(&self) -> &[Brush] {
        &self.entities[1].brushes
    }

    /// The height of each vertex of the ground, by X and Y.
    pub(super) fn ground(&self) -> BTreeMap<[i64; 2], i64> {
        let mut heights = BTreeMap::new();
        // Corners come sorted, so the higher at each place comes last.
        heights.extend(self.surface().iter().flat_map(corners).map(|[x, y, z]| ([x, y], z)));
        heights
    }

    /// The heights of the ground, column by column.
    pub(super) fn heights(&self) -> Vec<i64> {
        self.ground().into_values().collect()
    }

    pub(super) fn brushes(&self) -> impl Iterator<Item = &Brush> {
        self.entities.iter().flat_map(|entity| &entity.brushes)
    }

    /// The keys of the first entity of a class.
    pub(super) fn keys(&self, class: &str) -> &BTreeMap<String, String> {
        &self.entities.iter().find(|entity| entity.keys["classname"] == class).unwrap().keys
    }

    /// The brushes of the one entity that has the sky.
    pub(super) fn sky_box(&self) -> &[Brush] {
        let has_sky = |entity: &&Entity| entity.brushes.iter().any(|brush| brush[0].texture.contains("sk"));
        let [entity] = self.entities.iter().filter(has_sky).collect::<Vec<_>>()[..] else { panic!("not one sky") };
        &entity.brushes
    }

    pub(super) fn origin(&self, class: &str) -> Point {
        numbers(&self.keys(class)["origin"]).try_into().unwrap()
    }
}

pub(super) fn numbers(text: &str) -> Vec<i64> {
    text.split(' ').filter(|word| !["(", ")"].contains(word)).map(|word| word.parse().unwrap()).collect()
}

fn until_brace<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    std::iter::from_fn(|| Some(lines.next().expect("a closing brace"))).take_while(|&line| line != "}").collect()
}

fn entity<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Entity {
    let mut entity = Entity::default();
    loop {
        match lines.next().unwrap().split('"').collect::<Vec<_>>()[..] {
            ["}"] => return entity,
            ["", key, " ", value, ""] => assert_eq!(entity.keys.insert(key.into(), value.into()), None),
            ["{"] => match &until_brace(lines)[..] {
                ["patchDef2", "{", _, size, "(", columns @ .., ")"] => {
                    let patch: Patch = columns.iter().map(|column| numbers(column).as_chunks().0.to_vec()).collect();
                    assert_eq!(*size, format!("( {} {} 0 0 0 )", patch.len(), patch[0].len()));
                    assert_eq!(lines.next(), Some("}"));
                    entity.patches.push(patch);
                }
                faces => entity.brushes.push(faces.iter().copied().map(face).collect()),
            },
            ref other => panic!("unexpected line: {other:?}"),
        }
    }
}

fn face(line: &str) -> Face {
    let (points, rest) = line.rsplit_once(" ) ").unwrap();
    let (texture, ending) = rest.split_once(' ').unwrap();
    let points = numbers(points).as_chunks().0.try_into().unwrap();
    Face { points, texture: texture.into(), ending: ending.into() }
}
