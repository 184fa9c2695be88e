//! The texture coordinates of a tile's triangles.

use rayon::prelude::*;
use tg_core::polygon::{Frame, Texture};
use tg_mesh::texture::{Mapping, Vertex};

use crate::area::{Style, StyleIndex};

/// The share of a line's width by which two segments may disagree on where a vertex lies across it.
const ACROSS: f32 = 0.02;

/// Metres by which the textures of two segments may miss each other on the centre line.
const ALONG: f64 = 0.1;

/// u and v at each corner of `triangles`, which are sorted by style.
pub(super) fn lay(triangles: &[(StyleIndex, [u32; 3])], vertices: &[Vertex], styles: &[Style]) -> Vec<[[f32; 2]; 3]> {
    let mappings: Vec<Mapping> = styles.par_iter().map(|style| Mapping::new(&style.texture)).collect();
    let map = |(style, corners): &(StyleIndex, [u32; 3])| {
        mappings[style.index()].triangle(corners.map(|corner| &vertices[corner as usize]))
    };
    let mut tex_coords: Vec<_> = triangles.par_iter().map(map).collect();
    close_joints(triangles, &mut tex_coords, vertices.len(), styles);
    tex_coords
}

/// A vertex as the first segment of a line that reaches it has it.
#[derive(Clone, Copy)]
struct Joint {
    style: StyleIndex,
    tex_coord: [f32; 2],
    /// The next segment, and the v that both take.
    partner: Option<(StyleIndex, f32)>,
}

/// At a bend the textures of two segments meet only on the centre line. Both get the mean v at the mitre's corners.
fn close_joints(
    triangles: &[(StyleIndex, [u32; 3])],
    tex_coords: &mut [[[f32; 2]; 3]],
    vertex_count: usize,
    styles: &[Style],
) {
    let framed = || triangles.iter().enumerate().filter(|(_, (style, _))| frame(&styles[style.index()]).is_some());
    let mut joints: Vec<Option<Joint>> = vec![None; framed().next().map_or(0, |_| vertex_count)];
    for (triangle, &(style, corners)) in framed() {
        for (corner, tex_coord) in corners.into_iter().zip(tex_coords[triangle]) {
            let first = Joint { style, tex_coord, partner: None };
            let joint = joints[corner as usize].get_or_insert(first);
            if joint.partner.is_none() && joint.style != style {
                if runs_on([first, *joint], styles) {
                    joint.partner = Some((style, joint.tex_coord[1].midpoint(tex_coord[1])));
                } else {
                    *joint = first;
                }
            }
        }
    }
    for (triangle, &(style, corners)) in framed() {
        for (corner, [_, v]) in corners.into_iter().zip(&mut tex_coords[triangle]) {
            if let Some(Joint { style: first, partner: Some((second, shared)), .. }) = joints[corner as usize]
                && [first, second].contains(&style)
            {
                *v = shared;
            }
        }
    }
}

fn frame(style: &Style) -> Option<&Frame> {
    match &style.texture {
        Texture::Framed { frame, .. } => Some(frame),
        _ => None,
    }
}

/// Whether the two differ by no more than the bend between their segments explains.
fn runs_on(ends: [Joint; 2], styles: &[Style]) -> bool {
    let ([one, other], [[u, v], [other_u, other_v]]) =
        (ends.map(|end| &styles[end.style.index()]), ends.map(|end| end.tex_coord));
    let (Some(rear), Some(front)) = (frame(one), frame(other)) else { return false };
    let mitre = || rear.width * libm::tan((front.heading - rear.heading).to_radians() / 2.0).abs().min(2.0);
    one.rank == other.rank
        && (u - other_u).abs() <= ACROSS
        && f64::from(v - other_v).abs() * rear.length <= mitre() + ALONG
}
