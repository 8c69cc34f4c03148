//! How things stand at one moment.
