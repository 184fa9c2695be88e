//! Made-up surfaces: waves, fractals and fixed points.
