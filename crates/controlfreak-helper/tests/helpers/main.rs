//! Real helper processes: this executable is the tests and, given `--helper`, the helpers too.
#![cfg(test)]

mod glow;
mod guardian;
mod requests;
mod stage;

use std::env;
use std::process::ExitCode;

use controlfreak_helper::Role;
use libtest_mimic::{Arguments, Trial};

type Tests = &'static [(&'static str, fn())];

macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub(crate) const TESTS: crate::Tests = &[$((stringify!($test), $test)),*];
    };
}
use tests;

fn main() -> ExitCode {
    if let [_, flag, role] = &env::args().collect::<Vec<_>>()[..]
        && flag == "--helper"
    {
        match role.parse().unwrap() {
            Role::Glow => glow::helper(),
            Role::Guardian => guardian::helper(),
            _ => requests::helper(),
        }
    }
    let tests = [requests::TESTS, guardian::TESTS, glow::TESTS].into_iter().flatten();
    let trials = tests.map(|&(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
