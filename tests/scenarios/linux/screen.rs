//! Captures put together from windows, and the glow that a compositor blends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use controlfreak_core::indicator::{BAR_BACKGROUND, Palette};

use super::{Running, end, run};
use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    a_patterned_background_is_captured_true_beneath_the_indicator,
    a_16_bit_display_without_shared_memory_is_captured,
    a_window_that_was_covered_before_the_server_came_shows_its_own_pixels,
);
scenarios!(x11(Setup::COMPOSITED): the_glow_is_wide_only_while_a_compositor_runs);

const ON_BAR: Point = Point::new(960, 19);

fn a_patterned_background_is_captured_true_beneath_the_indicator(desktop: &Desktop) {
    run(desktop, &["xsetroot", "-mod", "13", "7", "-fg", "red", "-bg", "green"]);
    let (scene, console) = (Scene::new(desktop), desktop.console());
    let corner = Rect::new(0, 0, 1300, 70);
    let truth = console.look(corner);
    scene.open_session();
    console.wait_for_pixel(ON_BAR, BAR_BACKGROUND);

    let region = json!({"x": 0, "y": 0, "width": corner.width, "height": corner.height, "native": true, "include_cursor": false});
    let image = scene
        .server
        .call("capture_region", with(region, json!({"display_id": "primary"})))
        .ok()
        .image();
    let mut pixels = (0..corner.height).flat_map(|y| (0..corner.width).map(move |x| (x, y)));
    assert_eq!(pixels.find(|&(x, y)| image.pixel(x, y) != truth.pixel(x, y)), None);
}

fn a_window_that_was_covered_before_the_server_came_shows_its_own_pixels(desktop: &Desktop) {
    let (app, _rival) = (desktop.fixture(), rival(desktop));
    let covered = app.on_screen(Pane::Main, Point::new(550, 350));
    desktop.console().wait_for_pixel(covered, Pane::Rival.colour());
    let scene = Scene::of(desktop.server(&[]), app);
    let exact = json!({"window_id": scene.target, "native": true, "include_cursor": false});
    let shot = scene.server.call("capture_window", exact).ok();
    assert_eq!(colour_in(&shot, &shot.image(), covered), Some(Pane::Main.colour()));
}

fn the_glow_is_wide_only_while_a_compositor_runs(desktop: &Desktop) {
    let (scene, console) = (Scene::new(desktop), desktop.console());
    let (edge, inside) = (Point::new(1, 300), Point::new(120, 300));
    let is_tinted = || {
        let ([red, _, blue], [paper_red, _, paper_blue]) =
            (console.pixel(inside), Pane::Main.colour());
        red < paper_red && red > paper_red - 30 && blue >= paper_blue
    };
    console.wait_for_pixel(inside, Pane::Main.colour());
    scene.open_session();
    eventually("the glow tints the window", is_tinted);

    end(desktop, "xcompmgr");
    console.wait_for_pixel(edge, Palette::new(false).base);
    console.wait_for_pixel(inside, Pane::Main.colour());

    let _compositor = Running::start(desktop, &["xcompmgr"]);
    eventually("the glow tints the window again", is_tinted);
}

fn a_16_bit_display_without_shared_memory_is_captured(desktop: &Desktop) {
    let options = "-displayfd 1 -noreset -nolisten tcp -screen 0 640x480x16 -extension MIT-SHM -extension GLX";
    let xvfb = desktop
        .linux_command("Xvfb")
        .args(options.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let mut xvfb = xvfb.expect("Xvfb");
    let number = BufReader::new(xvfb.stdout.as_mut().expect("a pipe")).lines().next();
    let display = format!(":{}", number.expect("a line").expect("a number"));
    run(desktop, &["xsetroot", "-display", &display, "-solid", "#ff00ff"]);

    let server =
        Client::start(desktop.server_command().env("DISPLAY", display), ClientOptions::default());
    let shot = server.expect("a server").call("capture_display", json!({})).ok();
    assert_eq!(
        (&shot["capture_method"], shot.image().pixel(639, 479)),
        (&json!("x11_get_image"), Some([255, 0, 255]))
    );
    // The desktop ends it, in a way that lets it remove its socket.
    std::thread::spawn(move || xvfb.wait());
}
