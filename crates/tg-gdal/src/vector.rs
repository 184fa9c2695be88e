//! Vector sources to chopped polygons.
