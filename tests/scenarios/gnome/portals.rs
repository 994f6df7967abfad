//! The portal's file chooser, which Files shows for another application.

use std::fs;

use crate::prelude::*;

scenarios!([gnome, xwayland](Setup { has_portals: true, ..Setup::STANDARD }):
    a_portals_file_chooser_is_a_popup_of_the_window_that_asked,
);

/// Its button asks where to save. It prints the answer, and ends.
const APPLICATION: &str = r#"
import sys, gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(title="Letter", child=Gtk.Button(label="Export"))
window.set_default_size(900, 700)
chooser = Gtk.FileChooserNative.new("Export", window, Gtk.FileChooserAction.SAVE)
chooser.set_current_folder(sys.argv[1])
chooser.connect("response", lambda *_: (print(chooser.get_filename()), Gtk.main_quit()))
window.get_child().connect("clicked", lambda _: chooser.show())
window.show_all()
Gtk.main()
"#;

fn a_portals_file_chooser_is_a_popup_of_the_window_that_asked(desktop: &Desktop) {
    let folder = desktop.folder().join("letters");
    fs::create_dir_all(&folder).expect("a folder");
    let mut command = desktop.python(APPLICATION);
    command.arg(&folder).env("GTK_USE_PORTAL", "1");
    let mut letter = Program::start(desktop, &mut command, "Letter");
    letter.operate("button \"Export\"", "invoke", None);
    let wanted =
        json!({"class_name": "org.gnome.Nautilus", "is_foreground": true, "timeout_ms": 30_000});
    assert_eq!(letter.server.call("wait_for_window", wanted).ok()["matched"], true);

    letter.outline_with("button \"Save\"");
    let refused = json!({"text": "astray", "new_session": true, "allow_popups": false});
    letter.act("type_text", refused).refused("target_invalidated");
    letter.server.call("end_control_session", json!({})).ok();
    letter.list();
    letter.act("type_text", json!({"text": "Grüße 日本.txt", "allow_popups": true})).completed();
    letter.operate("button \"Save\"", "invoke", None);
    assert_eq!(letter.output(), folder.join("Grüße 日本.txt").display().to_string());
}
