//! The wire and the command line, through the real executable's pipes.

use crate::prelude::*;

scenarios!(both:
    every_revision_with_a_handshake_is_served,
    the_revision_without_a_handshake_is_served,
    the_command_line_describes_the_server,
    arguments_sent_as_strings_are_read_by_their_type,
    an_unknown_argument_is_refused_with_the_valid_names,
    a_client_that_would_drop_the_image_gets_no_structured_content,
    each_step_is_reported_to_a_client_that_asks_for_progress,
    diagnostics_hold_no_text_or_title,
);

fn every_revision_with_a_handshake_is_served(desktop: &Desktop) {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let client_options = ClientOptions { revision, ..ClientOptions::default() };
        let server =
            Client::start(&mut desktop.server_command(), client_options).expect("a server");
        assert_eq!(server.greeting["protocolVersion"], revision);
        assert_eq!(server.greeting["serverInfo"]["name"], "controlfreak");
        server.call("list_displays", json!({})).ok();
        assert!(server.close().success());
    }
}

fn the_revision_without_a_handshake_is_served(desktop: &Desktop) {
    let server = Client::spawn(&mut desktop.server_command()).expect("a server");
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let call = json!({"name": "list_displays", "arguments": {}, "_meta": meta});
    assert!(server.request("tools/call", call).wait().ok().at::<u32>("/count") >= 1);
}

fn the_command_line_describes_the_server(desktop: &Desktop) {
    let print = |option: &str| {
        let output = desktop.server_command().arg(option).output().expect("the server");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).expect("UTF-8")
    };
    assert_eq!(print("--version").trim(), concat!("controlfreak ", env!("CARGO_PKG_VERSION")));

    let capabilities: Value = serde_json::from_str(&print("--print-capabilities")).expect("JSON");
    assert!(capabilities["server_elevated"].is_boolean(), "{capabilities}");
    assert!(capabilities["capabilities"][0]["required_permissions"].is_array(), "{capabilities}");

    let printed: Value = serde_json::from_str(&print("--print-tools")).expect("JSON");
    assert!(printed["tools"] == json!(desktop.server(&[]).tools), "other tools are printed");
}

fn arguments_sent_as_strings_are_read_by_their_type(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let spot = scene.spot();
    let click = json!({
        "display_id": "primary", "x": spot["x"].to_string(), "y": spot["y"].as_f64(),
        "activate": "true", "modifiers": "[]", "button": null, "observation": "{\"mode\": \"none\"}",
    });
    scene.act("click_mouse", click).completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
    scene.act("type_text", json!({"text": "[1, true]"})).completed();
    scene.app.assert_text(Pane::Main, "[1, true]");
}

fn an_unknown_argument_is_refused_with_the_valid_names(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let refusal = scene.act("click_mouse", with(scene.spot(), json!({"clicks": 2})));
    assert!(refusal.refused("invalid_arguments").to_string().contains("click_count"));
    assert_eq!(scene.status()["session"]["state"], "dormant");
    scene.app.assert_input(Pane::Main, &[]);
}

fn a_client_that_would_drop_the_image_gets_no_structured_content(desktop: &Desktop) {
    let client_options = ClientOptions { name: "codex-mcp-client", ..ClientOptions::default() };
    let server = Client::start(&mut desktop.server_command(), client_options).expect("a server");
    let is_structured = |reply: &Reply| reply.message["result"].get("structuredContent").is_some();
    let shot = server.call("capture_display", json!({})).ok();
    assert!(
        !is_structured(&shot) && shot.image_file().is_some() && shot["observation_id"].is_string()
    );
    assert!(is_structured(&server.call("list_displays", json!({})).ok()));
}

fn each_step_is_reported_to_a_client_that_asks_for_progress(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    let steps = ["a", "b", "c"].map(|text| json!({"action": "type_text", "text": text}));
    let arguments = json!({"target_ref": scene.target, "steps": steps});
    scene.act("run_actions", arguments.clone()).completed();
    let call =
        json!({"name": "run_actions", "arguments": arguments, "_meta": {"progressToken": 7}});
    scene.server.request("tools/call", call).wait().completed();

    let expected = [1.0, 2.0, 3.0].map(|step| {
        let params = json!({"progressToken": 7, "progress": step, "total": 3.0});
        json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params})
    });
    assert_eq!(scene.server.notifications(), expected);
    scene.app.assert_text(Pane::Main, "abcabc");
}

fn diagnostics_hold_no_text_or_title(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.act("type_text", json!({"text": "hunter2", "observation": {}})).completed();
    scene.act("press_keys", json!({"keys": ["hunter2"]})).refused("invalid_arguments");
    assert!(scene.server.close().success());
    eventually("the last event is read", || scene.server.stderr().contains("server_stopped"));

    let stderr = scene.server.stderr();
    assert!(!stderr.contains("hunter2") && !stderr.contains("Fixture"), "{stderr}");
    // Wine sometimes adds a remark of its own as a program exits.
    let lines = stderr.lines().filter(|line| !line.starts_with("wine"));
    let events: Vec<Value> = lines.map(|line| serde_json::from_str(line).expect("JSON")).collect();
    assert_eq!(events[0]["event"], "server_started");
    let typed = events.iter().find(|event| event["tool"] == "type_text").expect("its event");
    assert_eq!([&typed["event"], &typed["status"]], ["tool_completed", "completed"]);
}
