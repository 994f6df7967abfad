//! The portable OCR engine.
