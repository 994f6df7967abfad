//! The glow, the bar and the watch for Esc.

mod bar;
mod escape;
mod glow;
mod lettering;
mod overlay;
mod surroundings;

pub(crate) use self::bar::Bar;
pub(crate) use self::glow::run_glow;
pub(crate) use self::overlay::{INDICATOR_CLASS, mark_as_indicator};
