//! Ranked polygons to one watertight mesh, and the scenery files that hold it.
