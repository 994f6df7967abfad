//! GTK's spin buttons, whose minus and plus are not described.

use std::os::unix::fs::symlink;

use crate::prelude::*;

scenarios!(linux(Setup::STANDARD): a_click_on_a_narrow_spin_button_keeps_its_value);

fn a_click_on_a_narrow_spin_button_keeps_its_value(desktop: &Desktop) {
    let script = include_str!("spin_button.py");
    // No Hebrew locale is installed, and only its name matters.
    let hebrew = desktop.folder().join("he_IL.UTF-8");
    symlink("/usr/lib/locale/C.utf8", hebrew).expect("a link");
    for (direction, locale) in [("LTR", "C"), ("RTL", "he_IL.UTF-8")] {
        let mut latest = desktop.debian_13_command("/usr/bin/python3");
        latest.args(["-c", script]);
        let older = || desktop.python(script);
        for (mut python, version) in [(older(), "3.0"), (older(), "4.0"), (latest, "4.0")] {
            python.env("GSK_RENDERER", "cairo").args([version, direction]);
            python.env("LOCPATH", desktop.folder()).env("LC_ALL", locale);
            let mut window = Program::start(desktop, &mut python, "Count");
            let count = window.element("spinbutton");
            window.run(&json!([
                {"action": "click", "element_ref": count},
                {"action": "click", "element_name": "Done"},
            ]));
            assert_eq!(window.output(), "5", "GTK {version}, {direction}");
        }
    }
}
