//! Screens whose text is known, and how well a server reads them.

mod application;
mod browser;
mod results;
mod score;
mod screen;

pub use self::application::Application;
pub use self::browser::{draw, page, photographs};
pub use self::results::{lines, text_box};
pub use self::score::{Score, Tally};
pub use self::screen::{Label, Screen, generated};
