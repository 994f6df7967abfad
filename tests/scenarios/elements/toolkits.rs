//! The matrix of toolkits, for those that the check installs.

use controlfreak_testkit::matrix::{assert_cells_work, assert_passes, x11};

use crate::prelude::*;

scenarios!(linux(Setup::STANDARD):
    the_form_works_in_gtk_3,
    the_form_works_in_qt_5,
    the_form_works_in_chromium,
    fields_and_drop_downs_work_in_firefox,
    popovers_and_lists_work_in_gtk_4,
    menus_and_lists_work_in_gtk_4_18,
);
scenarios!(gnome(Setup::STANDARD.with_xwayland()): a_tooltip_through_which_text_shows_is_read);
scenarios!(gnome(Setup::SCALED.with_xwayland()): a_firefox_that_gtk_scales_is_clicked);

fn a_tooltip_through_which_text_shows_is_read(desktop: &Desktop) {
    assert_cells_work(desktop, &x11::FIREFOX, &["tooltip"]);
}

fn a_firefox_that_gtk_scales_is_clicked(desktop: &Desktop) {
    assert_cells_work(desktop, &x11::FIREFOX, &["button"]);
}

fn the_form_works_in_gtk_3(desktop: &Desktop) {
    assert_passes(desktop, &x11::GTK_3);
}

fn the_form_works_in_qt_5(desktop: &Desktop) {
    assert_passes(desktop, &x11::QT_5);
}

fn fields_and_drop_downs_work_in_firefox(desktop: &Desktop) {
    let cells = ["button", "text", "wrapped", "committing", "check-box", "drop-down"];
    assert_cells_work(desktop, &x11::FIREFOX, &cells);
}

fn popovers_and_lists_work_in_gtk_4(desktop: &Desktop) {
    let cells = ["drop-down/select-again", "tree/select", "submenu/click", "list/click"];
    assert_cells_work(desktop, &x11::GTK_4, &cells);
}

fn menus_and_lists_work_in_gtk_4_18(desktop: &Desktop) {
    let cells = ["menu", "submenu", "context-menu", "expander", "tree/select", "list/click"];
    assert_cells_work(desktop, &x11::GTK_4_18, &cells);
}

fn the_form_works_in_chromium(desktop: &Desktop) {
    assert_passes(desktop, &x11::CHROMIUM);
}
