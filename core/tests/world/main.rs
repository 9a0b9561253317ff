//! Tests of the public API, one module a topic.

mod host;
mod reforming;
