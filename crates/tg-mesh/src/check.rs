//! Finding the faults of a finished mesh.
