//! Downloads of elevation, land cover, maps and airports.
