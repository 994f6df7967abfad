//! Looking at the desktop.

mod animations;
mod blank_frame;
mod blanking;
mod capture;
mod census;
mod change;
mod content;
mod images;
mod lists;
mod looks;
mod ocr;
mod outline;
mod picture;
mod pixels;
mod presence;
mod reaction;
mod region;
mod settle;
mod stillness;
mod text_search;
mod watcher;
mod whole_label;
mod window_text;

pub(crate) use animations::Animations;
pub(crate) use capture::{capture_area, capture_region, capture_window};
pub(crate) use census::census;
pub(crate) use change::{Baselines, capture_baseline, wait_for_change, wait_for_change_since};
pub(crate) use content::Content;
pub(crate) use images::{ImageRecord, Images};
pub(crate) use lists::{list_displays, list_virtual_desktops, list_windows, wait_for_window};
pub(crate) use looks::Looks;
pub(crate) use outline::{
    locate_element, outline, point_on_element, read_content, read_window, with_ocr,
};
pub(crate) use pixels::{field_pictures, is_one_colour, true_pixels};
pub(crate) use presence::Uncertainty;
pub(crate) use reaction::{Reaction, ReactionWatch, Reactions};
pub(crate) use region::resolve_region;
pub(crate) use settle::{Backlog, Settling};
pub(crate) use stillness::{Cause, Waiter};
pub(crate) use text_search::{
    find_text, limited_boxes, read_text, resolve_text_region, wait_for_text,
};
pub(crate) use watcher::Sampling;
pub(crate) use window_text::{Scope, View};

use std::time::Duration;

use crate::backend::{InkFinder, TextRecognizer, WindowHandle};
use crate::elements::Elements;
use crate::ids::Ids;
use crate::targets::{Survey, Targets};
use crate::task::Task;
use crate::time::OVERRUN;
use crate::{ErrorCode, Result};

/// What one call needs to look at the desktop. Nothing in it can change the desktop.
#[derive(Clone, Copy)]
pub(crate) struct Observer<'a> {
    pub task: Task<'a>,
    pub targets: &'a Targets,
    pub elements: &'a Elements,
    pub recognizer: &'a dyn TextRecognizer,
    pub ink_finder: &'a dyn InkFinder,
    pub images: &'a Images,
    pub baselines: &'a Baselines,
    pub animations: &'a Animations,
    pub reactions: &'a Reactions,
    pub ids: &'a Ids,
    /// The target of a job in the background. Its own pixels are watched in place of the screen's.
    pub covered: Option<WindowHandle>,
}

impl<'a> Observer<'a> {
    pub(crate) fn survey(&self) -> Result<Survey<'a>> {
        Survey::take(&self.task, self.targets)
    }

    /// Runs `look`, and cuts it short soon after the clock reads `deadline`. It is then `None`.
    pub(crate) fn until<T>(
        &self,
        deadline: Duration,
        look: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let task = Task { deadline: self.task.deadline.min(deadline + OVERRUN), ..self.task };
        match look(&Self { task, ..*self }) {
            Err(error) if error.code == ErrorCode::TimeLimitReached => {
                self.task.check().map(|()| None)
            }
            seen => seen.map(Some),
        }
    }
}
