//! Setup against real files in a scratch home, with the platform's real guards.

#![cfg(test)]

mod clients;
mod failures;
mod home;
mod layouts;
mod permissions;
mod receipts;
mod refusals;
mod updates;
