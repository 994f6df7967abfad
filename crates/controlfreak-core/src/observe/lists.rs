//! Listing displays, windows and desktops, and waiting for a window.

use std::time::Duration;

use super::Observer;
use crate::Result;
use crate::backend::{WindowFacts, WindowHandle};
use crate::report::{
    DesktopEntry, DisplayList, VirtualDesktopList, WindowList, WindowMatch, milliseconds,
};
use crate::request::{WindowFilter, WindowWait};
use crate::targets::{Survey, is_shell};

const MOST_WINDOWS: usize = 256;

/// Some systems raise no event for some changes.
const WINDOW_POLL: Duration = Duration::from_millis(100);

pub(crate) fn list_displays(observer: &Observer<'_>) -> Result<DisplayList> {
    let displays = observer.task.displays()?.all().to_vec();
    Ok(DisplayList { count: displays.len(), displays })
}

pub(crate) fn list_windows(observer: &Observer<'_>) -> Result<WindowList> {
    let survey = observer.survey()?;
    let mut listed: Vec<_> = survey.listed().collect();
    listed.sort_by_key(|window| Some(window.handle) != survey.foreground);
    let windows: Vec<_> = listed.iter().take(MOST_WINDOWS).map(|it| survey.describe(it)).collect();
    Ok(WindowList { count: windows.len(), truncated: windows.len() < listed.len(), windows })
}

pub(crate) fn list_virtual_desktops(observer: &Observer<'_>) -> Result<VirtualDesktopList> {
    let survey = observer.survey()?;
    let list = observer.task.desktop.desktops.list()?;
    let all = survey.windows.iter().filter(|window| window.takes_input());
    let windows = all.clone().take(MOST_WINDOWS);
    let handles: Vec<_> = windows.clone().map(|window| window.handle).collect();
    let homes = observer.task.desktop.desktops.desktops_of(&handles)?;
    let desktops = list.desktops.into_iter().map(|desktop| {
        let lives_here = |(window, home): &(&WindowFacts, &Option<String>)| match home {
            Some(home) => *home == desktop.id,
            None => desktop.is_current && window.on_current_desktop != Some(false),
        };
        let here = windows.clone().zip(&homes).filter(lives_here);
        let windows = here.map(|(window, _)| survey.describe(window)).collect();
        DesktopEntry { id: desktop.id, name: desktop.name, is_current: desktop.is_current, windows }
    });
    let desktops: Vec<_> = desktops.collect();
    Ok(VirtualDesktopList {
        count: desktops.len(),
        desktops,
        includes_empty_desktops: list.includes_empty_desktops,
        order_available: list.order_available,
        truncated: handles.len() < all.count(),
    })
}

pub(crate) fn wait_for_window(observer: &Observer<'_>, wait: &WindowWait) -> Result<WindowMatch> {
    let started = observer.task.now();
    let window = observer.task.poll(wait.timeout, WINDOW_POLL, || {
        let survey = observer.survey()?;
        let named = wait.filter.window_id.as_ref();
        let named = named.map(|id| observer.targets.get(&observer.task, id)).transpose()?;
        let handle = named.map(|reference| reference.window.handle);
        let found = survey.listed().find(|window| matches(&survey, window, &wait.filter, handle));
        Ok(found.map(|window| survey.describe(window)))
    })?;
    Ok(WindowMatch {
        matched: window.is_some(),
        timed_out: window.is_none(),
        elapsed_ms: milliseconds(observer.task.now().saturating_sub(started)),
        window,
    })
}

fn matches(
    survey: &Survey<'_>,
    window: &WindowFacts,
    filter: &WindowFilter,
    handle: Option<WindowHandle>,
) -> bool {
    let WindowFilter { title_contains, class_name, process_id, is_foreground, .. } = filter;
    // Some part of the shell is always there, and is in front when nothing else is.
    let is_named = handle.is_some()
        || title_contains.is_some()
        || class_name.is_some()
        || process_id.is_some();
    (is_named || !is_shell(window))
        && handle.is_none_or(|handle| handle == window.handle)
        && title_contains.as_ref().is_none_or(|part| survey.title_contains(window, part))
        && class_name
            .as_ref()
            .is_none_or(|it| it.to_lowercase() == window.class_name.to_lowercase())
        && process_id.is_none_or(|id| window.processes().any(|process| process.id == Some(id)))
        && is_foreground.is_none_or(|wanted| wanted == (survey.foreground == Some(window.handle)))
}
