//! Pages drawn by Chromium, with the boxes that its own layout gave their text.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::screen::{Label, Screen, sources};
use crate::paths;

/// A page of common controls at `scale` times 1280 by 720 pixels, drawn in `folder`.
pub fn page(scale: u32, folder: &Path) -> Result<Screen> {
    draw(&sources().join("page.html"), scale, folder)
}

/// Labels on gradients, awkward numbers, a code and Vietnamese, drawn in `folder`.
pub fn easily_misread(folder: &Path) -> Result<Screen> {
    draw(&sources().join("doubt.html"), 1, folder)
}

/// Captions on photographs, at 1280 by 720 pixels, drawn in `folder`.
pub fn photographs(folder: &Path) -> Result<Screen> {
    for photograph in fs::read_dir(paths::cache().join("ocr-photographs"))? {
        let photograph = photograph?;
        fs::copy(photograph.path(), folder.join(photograph.file_name()))?;
    }
    let page = folder.join("photographs.html");
    fs::copy(sources().join("photographs.html"), &page)?;
    draw(&page, 1, folder)
}

/// Any HTML file at `scale` times 1280 by 720 pixels, drawn in `folder`.
pub fn draw(page: &Path, scale: u32, folder: &Path) -> Result<Screen> {
    let profile = tempfile::tempdir()?;
    let mut browser = Browser::start(profile.path(), scale)?;
    let tab = browser.call("Target.createTarget", &json!({"url": "about:blank"}))?;
    let attach = json!({"targetId": tab["targetId"], "flatten": true});
    browser.session = browser.call("Target.attachToTarget", &attach)?["sessionId"].take();
    let size = json!({"width": 1280, "height": 720, "deviceScaleFactor": scale, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", &size)?;
    browser.call("Page.enable", &json!({}))?;
    browser.call("Page.navigate", &json!({"url": format!("file://{}", page.display())}))?;
    browser.receive(|message| message["method"] == "Page.loadEventFired")?;

    let shot = browser.call("Page.captureScreenshot", &json!({}))?;
    let name = page.file_stem().context("a page has a name")?.display();
    let picture = folder.join(format!("{name}-{scale}.png"));
    let data = shot["data"].as_str().context("no screenshot")?;
    fs::write(&picture, base64_simd::STANDARD.decode_to_vec(data)?)?;
    let snapshot =
        browser.call("DOMSnapshot.captureSnapshot", &json!({"computedStyles": ["font-family"]}))?;
    Ok(Screen { picture, labels: labels(&snapshot)? })
}

/// The snapshot's text boxes, with those that follow one another on a line joined.
#[expect(clippy::cast_possible_truncation, reason = "a page is a few thousand pixels across")]
fn labels(snapshot: &Value) -> Result<Vec<Label>> {
    let document = &snapshot["documents"][0];
    let boxes = &document["textBoxes"];
    let [nodes, starts, lengths] = ["layoutIndex", "start", "length"]
        .map(|field| serde_json::from_value::<Vec<usize>>(boxes[field].clone()));
    let places: Vec<[f64; 4]> = serde_json::from_value(boxes["bounds"].clone())?;
    let string =
        |index: &Value| snapshot["strings"][usize::try_from(index.as_u64()?).ok()?].as_str();

    let mut labels: Vec<Label> = Vec::new();
    for (((node, start), length), [x, y, width, height]) in
        nodes?.into_iter().zip(starts?).zip(lengths?).zip(places)
    {
        let whole = string(&document["layout"]["text"][node]).unwrap_or_default();
        let text =
            String::from_utf16(&whole.encode_utf16().skip(start).take(length).collect::<Vec<_>>())?;
        let is_mono = string(&document["layout"]["styles"][node][0])
            .is_some_and(|font| font.contains("Mono"));
        let edges = [x, y, x + width, y + height].map(|edge| edge.round() as i32);
        match labels.last_mut() {
            Some(last)
                if last.edges[2].abs_diff(edges[0]) <= 1
                    && last.edges[1].abs_diff(edges[1]) <= 4 =>
            {
                last.text.push_str(&text);
                last.edges[2] = edges[2];
            }
            _ => labels.push(Label { text, edges, font: if is_mono { "mono" } else { "" }.into() }),
        }
    }
    for label in &mut labels {
        label.text = label.text.split_whitespace().collect::<Vec<_>>().join(" ").replace("• ", "");
    }
    labels.retain(|label| !matches!(&*label.text, "" | "•"));
    Ok(labels)
}

/// Headless Chromium, driven over a pipe. It exits when the pipe closes.
struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
}

impl Browser {
    fn start(profile: &Path, scale: u32) -> Result<Self> {
        // The protocol is spoken on descriptors 3 and 4. Chromium's sandbox refuses root.
        let script =
            r#"[ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"; exec chromium "$@" 3<&0 4>&1 >&2"#;
        let mut process = Command::new("sh")
            .args(["-c", script, "sh", "--headless", "--remote-debugging-pipe", "--disable-gpu"])
            .args([
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
            ])
            .args(["--disable-sync", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"])
            .arg(format!("--force-device-scale-factor={scale}"))
            .arg(format!("--user-data-dir={}", profile.display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().context("no pipe")?);
        Ok(Self { process, replies, session: "".into() })
    }

    fn call(&mut self, method: &str, parameters: &Value) -> Result<Value> {
        let message =
            json!({"id": 1, "method": method, "params": parameters, "sessionId": self.session});
        write!(self.process.stdin.as_mut().context("no pipe")?, "{message}\0")?;
        let mut reply = self.receive(|message| message["id"] == 1)?;
        ensure!(reply["error"].is_null(), "{method} failed: {}", reply["error"]);
        Ok(reply["result"].take())
    }

    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        for message in (&mut self.replies).split(0) {
            let message = serde_json::from_slice(&message?)?;
            if is_wanted(&message) {
                return Ok(message);
            }
        }
        bail!("Chromium has exited")
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.process.wait();
    }
}
