//! Fields that are masked on screen, and that their toolkit does not call passwords.

use crate::prelude::*;

scenarios!(windows: controls_that_are_masked_by_a_message_stay_secret);

/// No outline, search or content tells anything about `secret`.
#[track_caller]
fn assert_secret(program: &Program, secret: &str) {
    let Outline(outline) = Outline::of(&program.read(json!({})));
    assert!(!outline.contains(secret), "{outline}");
    assert_eq!(program.read(json!({"name": secret}))["outline"], "");
    let references = outline.lines().filter_map(|line| line.rsplit_once('[')?.1.split(']').next());
    for element in references.map(Some).chain([None]) {
        let wanted = json!({"window_id": program.target, "element_ref": element});
        let content = program.server.call("read_content", wanted);
        assert!(!content.to_string().contains(secret), "{element:?}: {content:?}");
    }
}

fn controls_that_are_masked_by_a_message_stay_secret(desktop: &Desktop) {
    let mut form = Program::dialog(desktop, "masked", "Masked", &[]);
    let outline = form.outline_with("Submit");
    outline.find("combobox \"Token\" value_withheld");
    assert_secret(&form, "hunter");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    use super::assert_secret;
    use crate::prelude::*;

    scenarios!(linux(Setup::STANDARD):
        a_gtk_4_entry_has_a_value_only_while_it_is_revealed,
        a_field_that_css_masks_stays_secret,
        a_field_that_a_font_or_a_colour_masks_stays_secret,
        qt_fields_that_do_not_echo_stay_secret,
    );

    fn a_gtk_4_entry_has_a_value_only_while_it_is_revealed(desktop: &Desktop) {
        let file = desktop.folder().join("masked.ui");
        fs::write(&file, include_str!("masked.ui")).expect("a file");
        let mut command = desktop.command("gtk4-builder-tool");
        command.env("GSK_RENDERER", "cairo").arg("preview").arg(file);
        let mut form = Program::start(desktop, &mut command, "Masked");
        let outline = form.outline_with("Show");
        outline.find("textbox \"Letters\" value_withheld");
        let [user, pin, show] =
            ["textbox \"User\"", "textbox \"PIN\"", "button \"Show\""].map(|it| outline.find(it));

        let typed = form.act("type_text", json!({"text": "ada"})).completed();
        assert_eq!(typed["effect_verification"], "verified");
        let set = |field, value| form.on(field, "set_value", json!({"value": value})).completed();
        assert_eq!(set(&user, "xxx")["effect_verification"], "verified");
        assert_eq!(set(&pin, "hunter3")["effect_verification"], "unverified");
        assert_secret(&form, "hunter");
        for guess in ["hunter3", "wrong"] {
            let expect = json!({"expect": {"element_ref": pin, "value": guess}});
            form.on(&show, "invoke", expect).refused("invalid_arguments");
        }

        form.on(&show, "invoke", json!({})).completed();
        form.outline_with("textbox \"PIN\" value=\"hunter3\"");
        let since = form.read(json!({}))["snapshot_id"].clone();
        form.on(&show, "invoke", json!({})).completed();
        form.outline_with("textbox \"PIN\" value_withheld");
        let Outline(changes) = Outline::of(&form.read(json!({"since": since})));
        assert!(changes.contains("~ textbox \"PIN\"") && !changes.contains("hunter"), "{changes}");
    }

    fn qt_fields_that_do_not_echo_stay_secret(desktop: &Desktop) {
        let mut python = desktop.python(include_str!("masked_qt.py"));
        python.env("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1");
        let mut form = Program::start(desktop, &mut python, "Masked");
        let outline = form.outline_with("textbox \"User\" value=\"ada\"");
        outline.find("combobox \"Token\" value_withheld");
        let typed = form.act("type_text", json!({"text": "hunter3"})).completed();
        assert_eq!(typed["effect_verification"], "unverified");
        assert_secret(&form, "hunter");
        assert_secret(&form, "4711");
    }

    fn a_field_that_css_masks_stays_secret(desktop: &Desktop) {
        let page = desktop.folder().join("masked.html");
        fs::write(&page, include_str!("masked.html")).expect("a file");
        let mut browser = Program::browser(desktop, &page, "Masked");
        let outline = browser.outline_with("The end");
        for (field, value) in [("textbox \"PIN\"", "hunter3"), ("spinbutton \"Count\"", "4711")] {
            let set = browser.on(&outline.find(field), "set_value", json!({"value": value}));
            assert_eq!(set.completed()["effect_verification"], "unverified");
        }
        browser.outline_with("textbox \"PIN\" value_withheld");
        assert_secret(&browser, "hunter");
        assert_secret(&browser, "4711");
    }

    fn a_field_that_a_font_or_a_colour_masks_stays_secret(desktop: &Desktop) {
        let page = desktop.folder().join("masked.html");
        fs::write(&page, include_str!("masked_by_style.html")).expect("a file");
        let mut browser = Program::browser(desktop, &page, "Masked");
        browser.outline_with("Painted");
        let outline = browser.outline_with("textbox \"On a picture\" value=\"night owl\"");
        for plain in ["0800689", "ooeecc", "aaaaaa", "......"] {
            outline.find(&format!("textbox value=\"{plain}\""));
        }
        for short in ["Dot", "Dots", "Gap"] {
            outline.find(&format!("textbox \"{short}\" value_withheld"));
        }
        outline.find("textbox \"Digit\" value=\"7\"");
        outline.find("textbox \"Letters\" value=\"oo\"");
        outline.find("textbox \"Town\" value=\"Leeds\" offscreen");
        outline.find("textbox \"Parcel token\" value_withheld offscreen");
        assert_secret(&browser, "hunter");
        // A server that has listed no field yet.
        let fresh = desktop.server(&[]);
        let found = fresh.call("wait_for_window", json!({"title_contains": "Masked"}));
        let content = fresh.call("read_content", json!({"window_id": found["window"]["id"]}));
        let text: String = content.at("/text");
        assert!(text.contains("Leeds") && !text.contains("hunter"), "{text}");
        assert_eq!(content["truncated"], true);
        let field = outline.find("textbox \"Font\" value_withheld");
        let guess = json!({"expect": {"element_ref": field, "value": "hunter2"}});
        browser.on(&field, "focus", guess).refused("invalid_arguments");

        // The page selects all of a field that gets the focus.
        for (name, value) in
            [("Font", "value_withheld"), ("Clear", "value_withheld"), ("Digit", "value=\"7\"")]
        {
            browser
                .on(&outline.find(&format!("textbox \"{name}\"")), "focus", json!({}))
                .completed();
            browser.outline_with(&format!("Selected {name}"));
            let Outline(now) = browser.outline_with(&format!("textbox \"{name}\" {value} focused"));
            assert!(!now.contains("hunter"), "{now}");
        }

        browser.on(&outline.find("button \"Far\""), "scroll_into_view", json!({})).completed();
        browser.outline_with("value=\"night owl\" offscreen");
        browser.outline_with("textbox \"Parcel token\" value=\"A-17\"");
        assert_secret(&browser, "hunter");
    }
}
