//! A web page in Chromium, whose tree sleeps until it is asked for.

use std::fs;

use super::{Outline, Program, sign_up_in_three_calls};
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD): a_web_form_is_filled_in_three_calls);

fn a_web_form_is_filled_in_three_calls(desktop: &Desktop) {
    let page = desktop.folder().join("sign-up.html");
    fs::write(&page, include_str!("sign-up.html")).expect("a file");
    fs::write(page.with_file_name("thanks.html"), "<title>Thanks</title>Done").expect("a file");
    let mut chromium = desktop.command("chromium");
    chromium.env("ACCESSIBILITY_ENABLED", "1").arg(&page).args([
        "--no-sandbox",
        "--test-type",
        "--no-first-run",
        "--disable-gpu",
        "--password-store=basic",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--window-position=900,100",
        "--window-size=900,800",
    ]);
    let mut browser = Program::start(desktop, &mut chromium, "Sign up");
    browser.title = "Chromium";

    let outline = browser.outline_with("Far below");
    assert!(outline.0.contains("password \"Password\" [") && !outline.0.contains(['•', '●']));
    browser
        .on(&outline.find("link \"Covered\" offscreen"), "scroll_into_view", json!({}))
        .completed();
    browser.outline_with("link \"Far below\" [");
    let covered =
        browser.act("click_mouse", json!({"element_ref": outline.find("link \"Covered\"")}));
    assert_eq!(
        covered.refused("invalid_arguments")["error"]["details"]["reason"],
        "element_covered"
    );
    browser
        .act("move_mouse", json!({"element_ref": outline.find("link \"Far below\"")}))
        .completed();
    browser.server.call("end_control_session", json!({})).ok();

    sign_up_in_three_calls(desktop, &mut browser, &json!({"window_appears": "Thanks"}));
    let Outline(address) = Outline::of(&browser.read(json!({"name": "thanks.html?"})));
    let query = "name=Zoë+Müller&email=zoe%40example.org&street=1+\\\"High\\\"+St&city=京都&phone=555+0100&subscribe=on&country=Japan";
    assert!(address.contains(query), "{address}");
}
