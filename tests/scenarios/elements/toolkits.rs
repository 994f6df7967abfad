//! The matrix of toolkits, for those that the check installs.

use controlfreak_testkit::matrix::{assert_passes, x11};

use crate::prelude::*;

scenarios!(x11(Setup::STANDARD):
    the_form_works_in_gtk_3,
    the_form_works_in_qt_5,
    the_form_works_in_chromium,
);

fn the_form_works_in_gtk_3(desktop: &Desktop) {
    assert_passes(desktop, &x11::GTK_3);
}

fn the_form_works_in_qt_5(desktop: &Desktop) {
    assert_passes(desktop, &x11::QT_5);
}

fn the_form_works_in_chromium(desktop: &Desktop) {
    assert_passes(desktop, &x11::CHROMIUM);
}
