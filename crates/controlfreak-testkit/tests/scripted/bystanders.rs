//! What is not needed is left alone: other applications, and the server's own slow parts.

use controlfreak_core::engine::{Engine, Settings};
use controlfreak_core::report::CapabilityState;
use controlfreak_testkit::scripted::{Call, Fault, ScriptedDesktop};
use serde_json::json;

use crate::client::{Client, parts};
use crate::rig::{OTHER, Rig, assert_has};

#[test]
fn reading_a_window_waits_for_no_other_application() {
    let rig = Rig::on(|world| world.window(OTHER).hung = true);
    let began = rig.now();
    let outline = rig.call("read_window", json!({"window_id": rig.target}));
    assert_has!(outline, {"truncated": false});
    assert!(outline["outline"].to_string().contains("Agree"), "{outline}");
    assert_eq!((rig.desktop.count(Call::Root), rig.now()), (1, began));
}

#[test]
fn the_handshake_starts_nothing_and_a_stalled_ocr_engine_holds_up_only_its_own_call() {
    let desktop = ScriptedDesktop::default();
    let stall = desktop.block_at_nth(Call::Recognize, 1);
    let client = Client::start(&desktop, Settings::default());
    client.wire.request("tools/list", json!({})).wait();
    let slow_parts = [Call::Connect, Call::Recognize, Call::Root, Call::Acquire];
    assert_eq!(slow_parts.map(|call| desktop.count(call)), [0; 4]);

    let reading = client.begin("read_text_in_region", json!({}));
    stall.await_arrival();
    assert_has!(client.call("list_displays", json!({})), {"count": 2});
    drop(stall);
    assert_has!(reading.finish(), {"error": null});
    client.close();
}

#[test]
fn capabilities_say_when_only_accessibility_is_missing() {
    let desktop = ScriptedDesktop::default();
    desktop.fail(Call::Root, Fault::Error);
    let engine = Engine::new(parts(&desktop), Settings::default()).unwrap();
    let mut missing = engine.capabilities().capabilities;
    missing.retain(|it| it.state == CapabilityState::Unavailable);
    assert_eq!(missing.iter().map(|it| it.name).collect::<Vec<_>>(), ["elements"]);
    engine.shut_down();
}
