//! What happened in each step, and why.
