//! Describing, checking, drawing, exporting and comparing terrain files.
