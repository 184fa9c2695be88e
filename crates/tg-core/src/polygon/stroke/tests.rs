use geo::{Area, Distance, Euclidean, Intersects, LineString};

use super::*;

/// A line drawn in metres east and north of a place.
struct Drawing {
    plane: EnuFrame,
    polygons: Vec<Polygon>,
}

impl Drawing {
    fn new(origin: LonLat, line: &[[f64; 2]], width: f64) -> Self {
        let plane = EnuFrame::new(origin);
        let line: Vec<_> = line.iter().map(|&point| plane.unproject(point)).collect();
        Self { plane, polygons: stroke(&line, width, LineTexture::Along, &"Road".into()).unwrap().collect() }
    }

    fn metres(&self, place: LonLat) -> [f64; 2] {
        self.plane.project(place.at_height(0.0).to_ecef())
    }

    fn shapes(&self) -> Vec<geo::Polygon> {
        let outline =
            |polygon: &Polygon| polygon.rings[0].points.iter().map(|point| self.metres(point.place)).collect();
        self.polygons.iter().map(|polygon| geo::Polygon::new(outline(polygon), Vec::new())).collect()
    }

    fn area(&self) -> f64 {
        self.shapes().iter().map(Area::signed_area).sum()
    }

    /// u and v at a point, by the format's definition of a frame.
    fn texture_at(&self, segment: usize, [x, y]: [f64; 2]) -> [f64; 2] {
        let Texture::Framed { frame, .. } = self.polygons[segment].texture else { panic!("no frame") };
        let ([x0, y0], (sin, cos)) = (self.metres(frame.reference), frame.heading.to_radians().sin_cos());
        let (ahead, right) = ((x - x0) * sin + (y - y0) * cos, (x - x0) * cos - (y - y0) * sin);
        let ([u0, u1], [v0, v1]) = (frame.u, frame.v);
        [u0 - (u1 - u0) * right / frame.width, v0 - (v1 - v0) * ahead / frame.length]
    }
}

const ELBA: LonLat = LonLat::new(10.2, 42.8);

#[test]
fn mitred_segments_share_their_corners_and_cover_length_times_width() {
    for origin in [ELBA, LonLat::new(179.9995, -16.8), LonLat::new(0.0, -89.0)] {
        let drawing =
            Drawing::new(origin, &[[0.0, 0.0], [250.0, 0.0], [250.0, 0.0], [250.0, 40.0], [280.0, 80.0]], 10.0);
        assert_eq!(drawing.polygons.len(), 5);
        assert!((drawing.area() - 3402.0).abs() < 0.5, "{}", drawing.area());
        for pair in drawing.polygons.windows(2) {
            let (rear, front) = (&pair[0].rings[0].points, &pair[1].rings[0].points);
            assert_eq!([rear[3], rear[2]], front[..2]);
        }
    }
}

#[test]
fn a_loop_is_joined_where_it_closes() {
    let drawing = Drawing::new(ELBA, &[[0.0, 0.0], [50.0, 0.0], [50.0, 50.0], [0.0, 50.0], [0.0, 0.0]], 10.0);
    assert!((drawing.area() - (60.0 * 60.0 - 40.0 * 40.0)).abs() < 0.01);
    assert!(drawing.shapes().iter().any(|shape| shape.intersects(&geo::Point::new(-4.9, -4.9))));
}

#[test]
fn sharp_bends_in_a_wide_line_leave_no_gap_and_no_spike() {
    let mut random = fastrand::Rng::with_seed(8);
    for round in 0..1000 {
        let size = [5.0, 40.0, 300.0][round % 3];
        let mut line: Vec<[f64; 2]> = (0..6).map(|_| [random.f64() * size, random.f64() * size]).collect();
        if round % 5 == 0 {
            line[3] = line[1];
        }
        if line.windows(2).any(|ends| (ends[0][0] - ends[1][0]).hypot(ends[0][1] - ends[1][1]) < 1.01) {
            continue;
        }
        let shapes = Drawing::new(ELBA, &line, 20.0).shapes();
        let centre = LineString::from(line.clone());
        for shape in &shapes {
            assert!(shape.signed_area() > 0.0, "{line:?}");
            assert!(shape.exterior().points().all(|corner| Euclidean.distance(&corner, &centre) < 20.01), "{line:?}");
        }
        let ends = [line[0], line[5]].map(geo::Point::from);
        for ends_of_segment in line.windows(2) {
            let [[x0, y0], [x1, y1]] = [ends_of_segment[0], ends_of_segment[1]];
            let (ahead, aside) = (random.f64(), (random.f64() * 19.8 - 9.9) / (x1 - x0).hypot(y1 - y0));
            let probe =
                geo::Point::new(x0 + (x1 - x0) * ahead - (y1 - y0) * aside, y0 + (y1 - y0) * ahead + (x1 - x0) * aside);
            let is_past_an_end = ends.iter().any(|end| Euclidean.distance(end, &probe) < 10.0);
            assert!(is_past_an_end || shapes.iter().any(|shape| shape.intersects(&probe)), "{line:?} at {probe:?}");
        }
    }
}

#[test]
fn the_texture_runs_on_through_each_joint() {
    let line = [[0.0, 0.0], [33.0, 0.0], [60.0, 36.0], [60.0, -7.0], [10.0, -7.0]];
    let drawing = Drawing::new(ELBA, &line, 8.0);
    for (joint, distance) in [(1, 33.0), (2, 78.0), (3, 121.0)] {
        for segment in [joint - 1, joint] {
            let [u, v] = drawing.texture_at(segment, line[joint]);
            assert!((u + 0.5).abs() < 1e-3 && (v + distance / 20.0).abs() < 1e-3, "{joint}: {u} {v}");
        }
    }
}

#[test]
fn crowded_points_are_dropped_but_the_ends_stay() {
    let drawing = Drawing::new(ELBA, &[[0.0, 0.0], [0.1, 0.3], [30.0, 0.0], [59.8, 0.3], [60.0, 0.0]], 10.0);
    assert_eq!(drawing.polygons.len(), 2);
    assert!((drawing.area() - 602.0).abs() < 0.01);
    assert!((Drawing::new(ELBA, &[[0.0, 0.0], [0.1, 0.0]], 10.0).area() - 3.0).abs() < 0.01);
}

#[test]
fn a_line_without_length_gives_nothing() {
    for line in [&[][..], &[[1.0, 1.0]], &[[1.0, 1.0], [1.0, 1.0]]] {
        assert!(Drawing::new(ELBA, line, 10.0).polygons.is_empty());
    }
}
