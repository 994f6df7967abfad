//! The tool table. Schemas, `--print-tools` and `docs/tools.md` all come from it.

mod acting;
mod host;
mod observing;
mod run;
mod session;
mod tool;

pub(crate) use host::Host;
pub(crate) use tool::Tool;

/// The tools under their headings, in the order in which they are published.
pub(crate) const GROUPS: [(&str, &[Tool]); 3] =
    [("Looking", observing::TOOLS), ("Acting", acting::TOOLS), ("Session", session::TOOLS)];

pub(crate) fn all() -> impl Iterator<Item = &'static Tool> {
    GROUPS.into_iter().flat_map(|(_, tools)| tools)
}
