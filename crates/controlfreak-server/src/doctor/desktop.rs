//! What can be learnt about the desktop without touching it.

use controlfreak_core::backend::Display;
use controlfreak_core::engine::{Call, Engine};
use controlfreak_core::geometry::Rect;
use controlfreak_core::report::{Capabilities, PrivilegeReport};

use super::finding::{Finding, Status};

const ELEMENTS_WORK: &str = if cfg!(windows) {
    "UI Automation and MSAA answer"
} else {
    "AT-SPI answers. Browsers join it only after `controlfreak setup --accessibility`"
};

pub(super) fn examine(engine: &Engine) -> Vec<Finding> {
    let Capabilities { backend, capabilities, privilege } = engine.capabilities();
    let fault = |name| capabilities.iter().find(|it| it.name == name)?.reason.clone();
    let mut findings = vec![privilege_finding(&privilege)];
    if let Some(fault) = fault("pointer_input") {
        // Every other check would fail for the same reason.
        findings.push(Finding::failed("Desktop", fault));
        return findings;
    }
    let desktop = match &engine.status().backend.unreported_checks[..] {
        [] => format!("{backend}, unlocked"),
        checks => format!("{backend}; this system does not report: {}", checks.join(", ")),
    };
    findings.push(Finding::ok("Desktop", desktop));
    match engine.list_displays(&Call::new()) {
        Ok(list) => findings.extend(list.displays.iter().map(display_finding)),
        Err(error) => findings.push(Finding::failed("Display", error.message)),
    }
    for (check, fault, otherwise) in [
        ("Virtual desktops", fault("virtual_desktops"), "can be listed"),
        ("OCR", fault("ocr"), "an engine is ready"),
        ("Accessibility", fault("elements"), ELEMENTS_WORK),
    ] {
        let warn = |fault| Finding::new(Status::Warning, check, fault);
        findings.push(fault.map_or_else(|| Finding::ok(check, otherwise), warn));
    }
    findings
}

fn privilege_finding(privilege: &PrivilegeReport) -> Finding {
    let level = privilege.windows_integrity_level.map(|level| format!(", {level} integrity"));
    let level = level.unwrap_or_default();
    if privilege.server_elevated {
        let detail = format!("elevated{level}. Start the client as an ordinary user if you can.");
        Finding::new(Status::Warning, "Privilege", detail)
    } else {
        Finding::ok("Privilege", format!("not elevated{level}"))
    }
}

fn display_finding(display: &Display) -> Finding {
    let Rect { left, top, width, height } = display.bounds;
    let (percent, primary) =
        (display.scale * 100.0, if display.is_primary { ", primary" } else { "" });
    Finding::ok("Display", format!("{width}x{height} at ({left}, {top}), {percent:.0}%{primary}"))
}
