//! The check that stands before every change to the desktop.

use std::marker::PhantomData;

/// Proof that every check has just passed. Nothing changes the desktop without one.
#[derive(Debug)]
pub struct Clearance<'a>(PhantomData<&'a ()>);
