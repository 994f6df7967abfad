//! The Windows backend: Win32, WinRT and UI Automation.
#![cfg(windows)]
