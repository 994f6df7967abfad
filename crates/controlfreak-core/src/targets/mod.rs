//! Which window a reference means, which windows go with it, and which are ruled out.

mod family;
mod mismatch;
mod policy;
mod references;
mod survey;

pub(crate) use family::{belongs_to, is_shell, shares_process};
pub(crate) use mismatch::Mismatch;
pub(crate) use policy::Policy;
pub(crate) use references::{Reference, References};
pub(crate) use survey::Survey;
