//! Moving, clicking, dragging and scrolling.

use crate::prelude::*;

scenarios!(both: a_click_lands_on_the_exact_pixel);

fn a_click_lands_on_the_exact_pixel(desktop: &Desktop) {
    let scene = Scene::new(desktop);
    scene.act("click_mouse", scene.spot()).completed();
    scene.app.assert_input(Pane::Main, &click_at(SPOT));
}
