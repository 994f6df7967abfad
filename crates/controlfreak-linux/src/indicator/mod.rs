//! The glow, the bar and the watch for Esc.

mod bar;
mod bar_image;
mod escape;
mod glow;
mod overlay;
mod screen_changes;

pub(crate) use self::bar::Bar;
pub(crate) use self::glow::run_glow;
