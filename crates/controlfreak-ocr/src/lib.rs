//! The portable OCR engine.
#![forbid(unsafe_code)]

pub mod models;
