//! Screens whose text is known, and how well a server reads them.

mod application;
mod browser;
mod numbers;
mod results;
mod score;
mod screen;

pub use self::application::Application;
pub use self::browser::{draw, easily_misread, page, photographs};
pub use self::numbers::{NumberScore, Outcomes, number_sheets};
pub use self::results::{lines, text_box};
pub use self::score::{Score, Tally};
pub use self::screen::{Label, Screen, generated};
