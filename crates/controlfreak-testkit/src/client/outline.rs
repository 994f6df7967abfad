//! Finding elements in an outline.

use super::reply::Reply;

/// The text that `read_window` gives.
pub struct Outline(pub String);

impl Outline {
    /// The one in `reply`.
    #[track_caller]
    pub fn of(reply: &Reply) -> Self {
        Self(reply.at("/outline"))
    }

    /// The reference of the first line that starts with `start`.
    #[track_caller]
    pub fn find(&self, start: &str) -> String {
        let line = self.0.lines().find(|line| line.trim_start().starts_with(start));
        let line = line.unwrap_or_else(|| panic!("no {start} in\n{}", self.0));
        line[line.rfind('[').expect("a reference") + 1..line.rfind(']').expect("its end")].into()
    }
}
