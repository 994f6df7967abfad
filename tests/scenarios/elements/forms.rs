//! A form of GTK's controls, and the same form of Win32's.

use super::sign_up_in_three_calls;
use crate::prelude::*;

scenarios!(both:
    a_form_is_filled_in_three_calls,
    typing_is_read_back_but_a_password_never_is,
    expectations_and_changes_follow_the_elements,
    a_blocked_handler_costs_one_deadline,
);

pub(super) fn sign_up(desktop: &Desktop) -> Program {
    let fields =
        ["Name", "Email", "Street", "City", "Phone", "Password:H", "Subscribe:CHK", "Country:CB"];
    let fields = fields.map(|field| format!("--field={field}"));
    let mut yad = vec!["--form", "--button=Submit:0"];
    yad.extend(fields.iter().map(String::as_str));
    // A command that starts with `@` runs while the dialog waits.
    yad.extend([
        "--field=Hang:FBTN",
        "",
        "",
        "",
        "",
        "",
        "",
        "FALSE",
        "France!Japan!Peru",
        "@sleep 600",
    ]);
    Program::dialog(desktop, "sign-up", "Sign up", &yad)
}

fn a_form_is_filled_in_three_calls(desktop: &Desktop) {
    let mut form = sign_up(desktop);
    sign_up_in_three_calls(desktop, &mut form, &json!({"window_closes": true}));
    let expected = "Zoë Müller|zoe@example.org|1 \"High\" St|京都|555 0100||TRUE|Japan|";
    assert_eq!(form.output().trim_end_matches('|'), expected.trim_end_matches('|'));
}

fn typing_is_read_back_but_a_password_never_is(desktop: &Desktop) {
    let mut form = sign_up(desktop);
    let outline = form.outline_with("Submit");
    let (city, password) =
        (outline.find("textbox \"City\""), outline.find("password \"Password\""));

    form.act("click_mouse", json!({"element_ref": city})).completed();
    let typed = form.act("type_text", json!({"text": "Lima"})).completed();
    assert_eq!(typed["effect_verification"], "verified");

    let changes = json!({"mode": "changes"});
    let guess = json!({"element_ref": password, "value": "hunter2", "timeout_ms": 100});
    let replies = [
        form.on(&password, "focus", json!({})).completed(),
        form.act("type_text", json!({"text": "hunter", "observation": changes})).completed(),
        form.on(&password, "set_value", json!({"value": "hunter2"})).completed(),
        form.on(&city, "focus", json!({"expect": guess})),
        form.read(json!({})),
        form.read(json!({"within": password})),
    ];
    for reply in &replies {
        assert!(!reply.message.to_string().contains("hunter"), "{reply:?}");
        assert_ne!(reply["effect_verification"], "verified", "{reply:?}");
    }
    assert_eq!(form.read(json!({"name": "hunter"}))["outline"], "");
    assert!(!form.server.stderr().contains("hunter"));

    form.on(&outline.find("button \"Submit\""), "invoke", json!({})).completed();
    assert!(form.output().starts_with("|||Lima||hunter2|FALSE|France|"));
}

fn expectations_and_changes_follow_the_elements(desktop: &Desktop) {
    let mut form = sign_up(desktop);
    let outline = form.outline_with("Submit");
    let (tick, country) = (outline.find("checkbox"), outline.find("combobox"));
    let since = form.read(json!({"role": "combobox"})).at::<String>("/snapshot_id");

    let ticked = json!({"element_ref": tick, "checked": true, "timeout_ms": 20000});
    let reply =
        form.on(&tick, "toggle", json!({"expect": ticked, "observation": {"mode": "changes"}}));
    let reply = reply.completed();
    assert_eq!(reply["effect_verification"], "verified");
    assert!(
        reply["observation"]["changes"].to_string().contains(r#"~ checkbox \"Subscribe\" checked"#),
        "{reply:?}"
    );
    assert_eq!(reply.image_file(), None);

    let wrong = json!({"element_ref": country, "value": "Japan", "timeout_ms": 100});
    let reply = form.on(&country, "select", json!({"value": "peru", "expect": wrong})).completed();
    assert_eq!(reply["effect_verification"], "contradicted");
    let reply = form.on(&country, "select", json!({"value": "Chile"})).refused("invalid_arguments");
    assert_eq!(reply["error"]["details"]["options"], r#""France","Japan","Peru""#);

    let Outline(changes) = Outline::of(&form.read(json!({"role": "combobox", "since": since})));
    assert!(changes.starts_with("~ combobox \"Country\" value=\"Peru\""), "{changes}");
    assert!(changes.ends_with(&format!("[{country}]")), "{changes}");
}

fn a_blocked_handler_costs_one_deadline(desktop: &Desktop) {
    let mut form = sign_up(desktop);
    let hang = form.outline_with("Submit").find("button \"Hang\"");
    let arguments = json!({"target_ref": form.target, "element_ref": hang, "action": "invoke", "observation": {"mode": "none"}});
    let blocked = form.server.begin("act_on_element", arguments);
    form.server.call("list_windows", json!({})).ok();
    let blocked = blocked.wait();
    assert_eq!((&blocked["status"], blocked.is_error), (&json!("unknown"), false), "{blocked:?}");

    let hurried = json!({"window_id": form.target, "timeout_ms": 100});
    form.server.call("read_window", hurried).refused("target_not_responding");

    let mut other = Program::dialog(desktop, "rows", "Rows", &["--button=Submit:0"]);
    std::mem::swap(&mut other.server, &mut form.server);
    other.outline_with("button \"Submit\"");
}
