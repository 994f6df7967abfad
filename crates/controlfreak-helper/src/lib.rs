//! Runs work that can hang in a contained copy of the executable.
