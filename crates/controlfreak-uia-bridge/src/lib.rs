//! For tests only: the UI Automation client that Wine lacks, answered by an application's real
//! providers.
//!
//! The library has two halves. An application loads it and calls `install`; that half reads the
//! providers on the application's UI thread. The server gets the other half when it creates
//! `CUIAutomation8`, and needs no change for it.
//!
//! It is not Microsoft's client. It has next to no proxies for Win32 controls or MSAA, no title bars, no
//! owned windows as children and no events, and it serves one UI thread in each application.
#![cfg(windows)]
#![expect(unsafe_code, reason = "COM and Win32")]

mod application;
mod client;
mod protocol;
