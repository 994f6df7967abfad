//! A file dragged between two windows of a file manager, each on a display of its own.

use std::fs;

use controlfreak_testkit::{Desktop, Program, assert_saved};
use serde_json::json;

pub(super) fn move_a_file(desktop: &Desktop) {
    let [inbox, archive] = ["Inbox", "Archive"].map(|name| desktop.folder().join(name));
    fs::create_dir(&inbox).and_then(|()| fs::create_dir(&archive)).expect("folders");
    fs::write(inbox.join("letter.txt"), "Dear Zoë").expect("a file");

    let (_destination, far_display) = open(desktop, "Archive", 1);
    let (mut source, _) = open(desktop, "Inbox", 0);
    let letter = source.element("text \"letter.txt\"");
    let drop = source.server.call("wait_for_window", json!({"title_contains": "Archive"}));
    let drag = json!({
        "start_element_ref": letter, "end_target_ref": drop["window"]["id"],
        "end_display_id": far_display, "end_x": 750, "end_y": 550,
    });
    source.act("drag_mouse", drag).completed();
    assert_saved(&archive.join("letter.txt"), "Dear Zoë");
}

/// Shows `folder` on the display with this index, and returns that display's id as well.
fn open(desktop: &Desktop, folder: &'static str, index: usize) -> (Program, String) {
    let manager = Program::start(desktop, desktop.command("thunar").arg(folder), folder);
    let displays = manager.server.call("list_displays", json!({})).ok();
    let display: String = displays.at(&format!("/displays/{index}/id"));
    let place = json!({"display_id": display, "x": 200, "y": 200, "width": 800, "height": 600});
    manager.act("arrange_window", place).completed();
    manager.server.call("end_control_session", json!({})).ok();
    (manager, display)
}
