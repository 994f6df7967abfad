//! An editor's menu, whose items come from OCR where the system does not describe them.

use super::{Outline, Program};
use crate::prelude::*;

scenarios!(both: a_menu_opens_a_dialog_that_can_be_answered);

/// In GTK the dialog runs inside the handler of the action that opened it.
fn a_menu_opens_a_dialog_that_can_be_answered(desktop: &Desktop) {
    let mut editor = Program::editor(desktop);
    let popups = json!({"allow_popups": true});
    if desktop.platform == Platform::X11 {
        let file = editor.outline_with("menu \"File\"").find("menu \"File\"");
        editor.on(&file, "expand", popups.clone()).completed();
        let save_as = editor.outline_with("menuitem \"Save As").find("menuitem \"Save As");
        editor.on(&save_as, "invoke", popups.clone()).completed();
    } else {
        editor.act("press_keys", with(json!({"keys": ["alt+f"]}), popups.clone())).completed();
        editor.outline_with("Save");
        let found = editor.read(json!({"name": "save as"}));
        assert_eq!(
            found["source"],
            if desktop.platform.is_wine() { "mixed" } else { "accessibility" }
        );
        let save_as = json!({"element_ref": Outline::of(&found).find("")});
        editor.act("click_mouse", with(save_as, popups.clone())).completed();
    }
    let cancel = editor.outline_with("button \"Cancel\"").find("button \"Cancel\"");
    editor.on(&cancel, "invoke", popups).completed();
    let is_closed = || !Outline::of(&editor.read(json!({}))).0.contains("Cancel");
    eventually("the dialog has closed", is_closed);
}
