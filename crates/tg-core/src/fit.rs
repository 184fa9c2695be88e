//! Choosing the samples of a grid that matter most.
