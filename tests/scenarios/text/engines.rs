//! Engines that are missing, damaged or told to stop.

use std::fs;

use super::*;

const MODELS: [&str; 2] = ["PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"];

scenarios!(both:
    missing_and_damaged_models_are_explained_and_can_be_mended,
    a_cancelled_text_click_sends_nothing,
);
#[cfg(target_os = "linux")]
scenarios!(wine(Setup::STANDARD): without_windows_ocr_the_portable_engine_stands_in);

fn missing_and_damaged_models_are_explained_and_can_be_mended(desktop: &Desktop) {
    let folder = desktop.folder().join("modèles d'OCR");
    let named = desktop.path(&folder).display().to_string();
    let server = desktop.server(&["--ocr", "portable", "--ocr-models", &named]);
    let scene = Scene::of(server, desktop.fixture());
    let complaint = || {
        let refusal = scene.act("click_text", json!({"query": "Save"})).refused("ocr_unavailable");
        refusal.at::<String>("/error/message")
    };
    assert!(complaint().contains("controlfreak setup --ocr"));

    fs::create_dir(&folder).expect("a folder");
    for name in MODELS {
        fs::copy(paths::ocr_models().join(name), folder.join(name)).expect("a model file");
    }
    let (path, intact) =
        (folder.join(MODELS[1]), fs::read(folder.join(MODELS[1])).expect("a model file"));
    let flipped = [&intact[..9_000_000], &[!intact[9_000_000]], &intact[9_000_001..]].concat();
    for damaged in [&flipped, &intact[..1000], &[]] {
        fs::write(&path, damaged).expect("a model file");
        assert!(complaint().contains(&format!("{} is damaged", MODELS[1])));
    }
    scene.app.assert_input(Pane::Main, &[]);

    fs::write(&path, intact).expect("a model file");
    assert_eq!(search(&scene, "read_text_in_region", json!({}))["engine"], "portable");
    scene.server.call("read_text_in_region", json!({"language": "ru"})).refused("ocr_unavailable");
}

fn a_cancelled_text_click_sends_nothing(desktop: &Desktop) {
    let scene = form(desktop);
    let steps = json!([
        {"action": "wait_for_text", "query": "Save As", "condition": "disappears", "window_id": scene.target, "timeout_ms": 30000},
        {"action": "click_text", "query": "Save"},
    ]);
    let pending = scene.begin("run_actions", json!({"steps": steps}));
    eventually("it has begun", || scene.status()["session"]["active_mutations"] == 1);
    pending.cancel();
    // Messages are handled in order. If the wait went on, the patch would end it and the click come.
    scene.status();
    scene.app.tell(Command::Patch(SAVE_AS, WHITE));
    scene.act("click_text", json!({"query": "Missing"})).refused("ocr_no_match");
    scene.app.assert_input(Pane::Main, &[]);
}

/// Wine has no `Windows.Media.Ocr`, so this is the real helper finding none.
#[cfg(target_os = "linux")]
fn without_windows_ocr_the_portable_engine_stands_in(desktop: &Desktop) {
    let read = |arguments: &[&str]| {
        let corner = json!({"x": 0, "y": 0, "width": 64, "height": 64});
        desktop.server(arguments).call("read_text_in_region", corner)
    };
    assert_eq!(read(&[]).ok()["engine"], "portable");
    let message =
        |arguments| read(arguments).refused("ocr_unavailable").at::<String>("/error/message");
    assert!(message(&["--ocr", "system"]).starts_with("Windows OCR is not available"));
    let neither = message(&["--ocr-models", "C:\\nowhere"]);
    assert!(neither.contains("Windows OCR") && neither.contains("setup --ocr"), "{neither}");
}
