//! The toolkits on Linux.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Toolkit, chromium_scale, form_file, scale};
use crate::paths::PYTHON;
use crate::program::CHROMIUM_SWITCHES;
use crate::{Desktop, Platform};

/// All of them.
pub const TOOLKITS: &[Toolkit] =
    &[GTK_3, GTK_4, GTK_4_18, GTK_4_CELL_VIEWS, QT_5, QT_6, CHROMIUM, FIREFOX, SWING, TK, OFFICE];

/// The names of those that cannot be Wayland's clients.
pub const WITHOUT_WAYLAND: [&str; 2] = [SWING.name, TK.name];

/// GTK 3.
pub const GTK_3: Toolkit = Toolkit {
    name: "gtk3",
    lacks: &["wrapped", "card", "date"],
    packages: &["python3-gi", "gir1.2-gtk-3.0"],
    command: |desktop| gtk(desktop, desktop.command(PYTHON), "3.0"),
    ..QT_5
};

/// GTK 4.
pub const GTK_4: Toolkit = Toolkit {
    name: "gtk4",
    // GTK 4.8 says that a radio button is a check box.
    lacks: &["wrapped", "card", "date", "radio/outline"],
    packages: &["python3-gi", "gir1.2-gtk-4.0"],
    command: |desktop| gtk(desktop, desktop.command(PYTHON), "4.0"),
    ..GTK_3
};

/// The GTK 4 of GNOME 48.
pub const GTK_4_18: Toolkit = Toolkit {
    name: "gtk4.18",
    packages: &[],
    command: |desktop| gtk(desktop, desktop.debian_13_command(PYTHON), "4.0"),
    ..GTK_3
};

/// The lists and the drop-down that GTK 4 has kept from GTK 3, whose rows it does not describe.
pub const GTK_4_CELL_VIEWS: Toolkit = Toolkit {
    name: "gtk4-cell-views",
    has_tree: false,
    lacks: &["wrapped", "card", "date"],
    command: |desktop| {
        let mut form = (GTK_4.command)(desktop);
        form.arg("cell-views");
        form
    },
    ..GTK_4
};

/// Qt 5.
pub const QT_5: Toolkit = Toolkit {
    name: "qt5",
    platform: Platform::X11,
    has_tree: true,
    lacks: &["wrapped", "card", "expander"],
    packages: &["python3-pyqt5"],
    command: |desktop| qt(desktop, "PyQt5"),
};

/// Qt 6.
pub const QT_6: Toolkit = Toolkit {
    name: "qt6",
    packages: &["python3-pyqt6", "qt6-qpa-plugins", "qt6-wayland"],
    command: |desktop| qt(desktop, "PyQt6"),
    ..QT_5
};

/// Chromium.
pub const CHROMIUM: Toolkit =
    Toolkit { name: "chromium", lacks: &[], packages: &[], command: chromium, ..QT_5 };

/// Firefox.
pub const FIREFOX: Toolkit = Toolkit { name: "firefox", command: firefox, ..CHROMIUM };

/// Swing, with its bridge to AT-SPI.
pub const SWING: Toolkit = Toolkit {
    name: "swing",
    // Shift+Enter is no line break in its text areas.
    lacks: &["wrapped", "card", "date", "expander", "lines/shift_enter"],
    packages: &["default-jdk", "libatk-wrapper-java-jni"],
    command: swing,
    ..QT_5
};

/// Tk.
pub const TK: Toolkit = Toolkit {
    name: "tk",
    has_tree: false,
    lacks: &["wrapped", "card", "date", "expander", "tooltip"],
    packages: &["python3-tk"],
    command: |desktop| python(desktop, "tk_form.py"),
    ..QT_5
};

/// A dialog that LibreOffice draws itself.
pub const OFFICE: Toolkit = Toolkit {
    name: "libreoffice",
    #[rustfmt::skip]
    lacks: &[
        "context-menu", "date", "dialog", "expander", "grid", "list", "menu", "rich-text", "slider",
        "submenu", "tabs", "tooltip", "tree", "wrapped", "card", "target",
        // It does not report the text of a field of many lines.
        "lines/pages", "lines/read_content", "lines/value",
    ],
    packages: &["libreoffice-calc", "libreoffice-gtk3", "python3-uno"],
    command: |desktop| {
        let mut form = python(desktop, "office_form.py");
        form.env("SAL_USE_VCLPLUGIN", "gtk3");
        form
    },
    ..QT_5
};

/// Firefox asks nothing, and sends what is not for this machine to a proxy that does not exist.
const FIREFOX_SETTINGS: &str = r#"
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.socks", "file:///nonexistent");
user_pref("network.proxy.failover_direct", false);
user_pref("signon.rememberSignons", false);
user_pref("termsofuse.bypassNotification", true);
"#;

fn python(desktop: &Desktop, script: &str) -> Command {
    let mut python = desktop.command(PYTHON);
    python.arg("-B").arg(form_file(desktop, script));
    python
}

/// GTK scales by whole numbers, and its text by any.
fn gtk(desktop: &Desktop, mut form: Command, version: &str) -> Command {
    form.arg("-B").arg(form_file(desktop, "gtk_form.py"));
    let whole = scale(desktop).floor();
    form.envs([("GDK_SCALE", whole.to_string()), ("GDK_DPI_SCALE", whole.recip().to_string())]);
    form.env("GSK_RENDERER", "cairo").arg(version);
    form
}

fn swing(desktop: &Desktop) -> Command {
    let mut java = desktop.command("java");
    java.arg("-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper");
    java.arg(format!("-Dsun.java2d.uiScale={}", scale(desktop)));
    java.args(["-cp", "/usr/share/java/java-atk-wrapper.jar"]);
    java.arg(form_file(desktop, "SwingForm.java"));
    java
}

fn qt(desktop: &Desktop, binding: &str) -> Command {
    let mut form = python(desktop, "qt_form.py");
    form.envs([("QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1"), ("QT_FONT_DPI", "96")]);
    form.env("QT_SCALE_FACTOR", scale(desktop).to_string()).arg(binding);
    form
}

/// Serves the page to the browser whose command is added.
fn web(desktop: &Desktop, page: &Path) -> Command {
    let mut server = python(desktop, "../panel/web_panel.py");
    server.arg(page);
    server
}

fn chromium(desktop: &Desktop) -> Command {
    let mut form = web(desktop, &form_file(desktop, "form.html"));
    form.env("ACCESSIBILITY_ENABLED", "1").arg("chromium").args(CHROMIUM_SWITCHES);
    form.args(["--app={}", "--window-position=40,30", "--window-size=1000,600"]);
    form.args(chromium_scale(desktop));
    form
}

fn firefox(desktop: &Desktop) -> Command {
    firefox_showing(desktop, &form_file(desktop, "form.html"))
}

/// Firefox on `page`. The command prints what the page posts, and ends with its standard input.
pub fn firefox_showing(desktop: &Desktop, page: &Path) -> Command {
    let profile = desktop.folder().join("firefox");
    fs::create_dir_all(&profile).expect("a folder");
    fs::write(profile.join("user.js"), FIREFOX_SETTINGS).expect("a file");
    let mut form = web(desktop, page);
    form.env("GNOME_ACCESSIBILITY", "1").args(["firefox", "--profile"]).arg(profile);
    // Firefox takes the desktop's scale by itself, for its window too. Under XWayland that comes
    // from GNOME's settings daemon, which this desktop lacks.
    form.envs(desktop.setup.uses_xwayland.then(|| ("GDK_SCALE", scale(desktop).to_string())));
    form.args(["--width", "1100", "--height", "700", "{}"]);
    form
}
