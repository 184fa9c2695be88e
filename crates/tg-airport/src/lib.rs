//! Airports from apt.dat: runways, pavements, paint and lights on a fitted surface.
