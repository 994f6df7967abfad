//! The dialogs that may block a window without the display server knowing.

use controlfreak_core::backend::{Blocker, WindowFacts, WindowHandle, WindowRole};

/// Those of `all` that may block `window`. A `modal` dialog names only its owner, but Qt and GTK
/// block the application's other windows too. `may_be_modal` picks windows that do not say.
pub(crate) fn possible_blockers(
    window: WindowHandle,
    all: &[WindowFacts],
    modal: &[WindowHandle],
    may_be_modal: impl Fn(&WindowFacts) -> bool,
) -> Vec<Blocker> {
    let find = |handle| all.iter().find(|it| Some(it.handle) == handle);
    let takes_input = |it: &&WindowFacts| it.role == WindowRole::Ordinary && it.is_enabled;
    let Some(window) = find(Some(window)).filter(takes_input) else { return Vec::new() };
    let is_modal = |it: &WindowFacts| modal.contains(&it.handle);
    let family: Vec<_> =
        std::iter::successors(Some(window), |it| find(it.owner)).take(all.len()).collect();
    let others = all.iter().filter(takes_input).filter(|it| !family.contains(it));
    let others = others.filter(|it| it.process.id.is_some() && it.process == window.process);
    let blockers = others.filter(|it| (is_modal(it) && !is_modal(window)) || may_be_modal(it));
    blockers.map(|it| Blocker { window: it.clone(), is_modal: is_modal(it) }).collect()
}
