//! The commands and pictures of the manual.

use std::fs;
use std::io::Cursor;

use crate::support::{Scratch, in_checkout};

pub(super) fn pixels(bytes: &[u8]) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn every_command_of_the_manual_runs_and_makes_the_picture_above_it() {
    let (scratch, manual) = (Scratch::new(), fs::read_to_string(in_checkout("docs/gensurf.md")).unwrap());
    scratch.write("heights.png", fs::read(in_checkout("docs/images/gensurf-heights.png")).unwrap());
    for block in manual.split("```sh\n").skip(1) {
        let stderr = scratch.run("sh", &["-ec", block.split_once("```").unwrap().0]).succeeds().stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
    }
    let previews: Vec<&str> = manual
        .split("--preview ")
        .skip(1)
        .filter_map(|rest| rest.split_once(".png\n"))
        .map(|(name, _)| name)
        .filter(|name| !name.contains(' '))
        .collect();
    assert!(previews.len() >= 6);
    for name in previews {
        let shown = fs::read(in_checkout(&format!("docs/images/gensurf-{name}.png"))).unwrap();
        assert!(pixels(&shown) == pixels(&scratch.read(format!("{name}.png"))), "{name} has changed");
    }
}
