//! Looking at the desktop.

mod blank_frame;
mod blanking;
mod camera;
mod capture;
mod change;
mod lists;
mod ocr;
mod outline;
mod region;
mod settle;
mod shots;
mod text_search;
mod watcher;

pub(crate) use camera::true_pixels;
pub(crate) use capture::{capture_area, capture_region, capture_window};
pub(crate) use change::{Baselines, capture_baseline, wait_for_change, wait_for_change_since};
pub(crate) use lists::{list_displays, list_virtual_desktops, list_windows, wait_for_window};
pub(crate) use ocr::{Reading, read_window_text, text_box};
pub(crate) use outline::{aim_at_element, locate_element, outline, outlined, read_window};
pub(crate) use region::{resolve_region, visible_window};
pub(crate) use settle::Settling;
pub(crate) use shots::{ShotRecord, Shots};
pub(crate) use text_search::{find_text, limited_boxes, read_text, wait_for_text};
