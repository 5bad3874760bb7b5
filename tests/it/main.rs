//! End-to-end tests, which run the built program. One binary, since each would be linked apart.

mod support;

mod usage;
