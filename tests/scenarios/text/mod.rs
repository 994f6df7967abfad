//! Reading, finding, waiting for and clicking text.

#[cfg(target_os = "linux")]
mod accuracy;
mod clicks;
#[cfg(target_os = "linux")]
mod doubt;
mod elements;
mod engines;
mod reading;
#[cfg(target_os = "linux")]
mod verdicts;

use crate::prelude::*;

/// Where `form.png` has its buttons.
const SAVE: Rect = Rect::new(20, 140, 120, 30);
const SAVE_AS: Rect = Rect::new(160, 140, 120, 30);
const DELETES: [Rect; 2] = [Rect::new(20, 190, 120, 30), Rect::new(160, 190, 120, 30)];

/// Its lines, in reading order.
const LINES: [&str; 10] = [
    "File",
    "Edit",
    "View",
    "Save",
    "Save As...",
    "Delete",
    "Delete",
    "Please read the license before you go on.",
    "Recycle",
    "Bin",
];

const WHITE: [u8; 3] = [255; 3];

fn show_form(desktop: &Desktop) -> Command {
    let picture = paths::workspace().join("tests/scenarios/text/form.png");
    Command::Paint(Look::Picture(desktop.path(&picture)))
}

/// The main window with the form in it, on the engine that every platform has.
#[track_caller]
fn form(desktop: &Desktop) -> Scene<'_> {
    let scene = Scene::of(desktop.server(&["--ocr", "portable"]), desktop.fixture());
    scene.app.tell(show_form(desktop));
    let shown = search(&scene, "wait_for_text", json!({"query": "Bin", "timeout_ms": 30000}));
    assert_eq!(shown["satisfied"], true, "{shown:?}");
    scene
}

/// The arguments for a `part` of the main window.
#[track_caller]
fn region(scene: &Scene<'_>, part: Rect) -> Value {
    with(
        scene.point(Pane::Main, part.origin()),
        json!({"width": part.width, "height": part.height}),
    )
}

/// Calls a tool on the main window's client area, unless `arguments` name another region.
#[track_caller]
fn search(scene: &Scene<'_>, tool: &str, arguments: Value) -> Reply {
    scene.server.call(tool, with(region(scene, Rect::new(0, 0, 600, 400)), arguments)).ok()
}

/// Whether a box in a result lies in a `part` of the main window.
#[track_caller]
fn lies_in(scene: &Scene<'_>, text_box: &Value, part: Rect) -> bool {
    let part = part.offset_by(scene.app.pane(Pane::Main).bounds.origin());
    part.encloses(ocr::text_box(text_box).bounds)
}
