//! Pictures whose text is known.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use controlfreak_core::geometry::Rect;
use controlfreak_fixture::{Command as FixtureCommand, Look, Pane, Spec, decode_png};
use serde::Deserialize;
use serde_json::json;

use crate::{Client, Desktop, Fixture, eventually, paths};

/// A picture and the text in it.
pub struct Screen {
    /// A PNG file.
    pub picture: PathBuf,
    /// Every line of text.
    pub labels: Vec<Label>,
}

/// A line of text, as the program that drew it knows it.
#[derive(Clone, Debug, Deserialize)]
pub struct Label {
    /// What it says.
    pub text: String,
    /// Its left, top, right and bottom edges.
    #[serde(rename = "box")]
    pub edges: [i32; 4],
    /// Its font's name, which is `mono` for the monospaced one.
    pub font: String,
}

/// The folder of the screen generator and the test pages.
pub(super) fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("ocr")
}

/// Draws `count` mock desktops of 1920 by 1080 pixels in `folder`: light, dark and faint in turn.
pub fn generated(seed: u32, count: usize, folder: &Path) -> Result<Vec<Screen>> {
    #[derive(Deserialize)]
    struct Truth {
        labels: Vec<Label>,
    }
    let mut generator = Command::new(paths::cache().join("python/bin/python"));
    generator.arg(sources().join("make_screens.py")).arg(folder);
    generator.args(["--seed", &seed.to_string(), "--count", &count.to_string()]);
    ensure!(generator.status()?.success(), "{generator:?} failed");
    let screen = |index| {
        let picture = folder.join(format!("screen_{index:02}.png"));
        let Truth { labels } = serde_json::from_slice(&fs::read(picture.with_extension("json"))?)?;
        Ok(Screen { picture, labels })
    };
    (0..count).map(screen).collect()
}

impl Label {
    /// Where it is.
    pub fn bounds(&self) -> Rect {
        let [left, top, right, bottom] = self.edges;
        Rect::from_edges(left, top, right, bottom)
    }
}

impl Screen {
    /// Shows the picture at the corner of the desktop, in a window of its own size.
    #[track_caller]
    pub(super) fn show<'a>(&self, desktop: &'a Desktop, server: &Client) -> Fixture<'a> {
        let picture = decode_png(&fs::read(&self.picture).expect("a picture")).expect("a PNG");
        let bounds = Rect::from(picture.area());
        let app = desktop.bare_fixture();
        let spec = Spec { bounds, has_frame: false, has_field: false, ..Pane::Main.spec() };
        app.open_as(Pane::Main, spec);
        app.tell(FixtureCommand::Paint(Look::Picture(desktop.path(&self.picture))));
        let bottom = json!({"x": 0, "y": bounds.height - 1, "width": bounds.width, "height": 1,
            "native": true, "include_cursor": false});
        eventually("the picture is on the screen", || {
            let shown = server.call("capture_region", bottom.clone()).ok().image();
            (0..bounds.width).all(|x| shown.pixel(x, 0) == picture.pixel(x, bounds.height - 1))
        });
        app
    }
}
