//! An element: a provider, the window that hosts it, or both.

use std::cell::Cell;
use std::iter::successors;

use windows::Win32::Foundation::{HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::MapWindowPoints;
use windows::Win32::System::Com::SAFEARRAY;
use windows::Win32::System::Ole::SafeArrayDestroy;
use windows::Win32::UI::Accessibility::{
    self as uia, IRawElementProviderFragment, IRawElementProviderSimple, NavigateDirection,
    UIA_PATTERN_ID,
};
use windows::Win32::UI::Controls::TCM_GETITEMRECT;
use windows::Win32::UI::Input::KeyboardAndMouse::SetFocus;
use windows::Win32::UI::WindowsAndMessaging::{
    GA_ROOT, GW_CHILD, GW_HWNDNEXT, GetAncestor, GetParent, GetWindow, GetWindowRect,
    IsWindowVisible, SendMessageW, WM_GETOBJECT,
};
use windows::core::{Interface, Result};

use crate::protocol::{Value, unsupported, window_number, window_of};

thread_local! {
    /// The provider that a window has just answered `WM_GETOBJECT` with.
    pub(super) static RETURNED: Cell<Option<IRawElementProviderSimple>> = const { Cell::new(None) };
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub(super) simple: Option<IRawElementProviderSimple>,
    fragment: Option<IRawElementProviderFragment>,
    pub(super) window: Option<HWND>,
}

impl Node {
    pub(super) fn of_provider(provider: &impl Interface) -> Self {
        let simple: Option<IRawElementProviderSimple> = provider.cast().ok();
        // SAFETY: COM calls that take plain values.
        let window = simple.as_ref().and_then(|simple| unsafe {
            let host = simple.HostRawElementProvider().ok()?;
            match (&host.GetPropertyValue(uia::UIA_NativeWindowHandlePropertyId).ok()?).into() {
                Value::Integer(number) => Some(window_of(number)),
                _ => None,
            }
        });
        Self { simple, fragment: provider.cast().ok(), window }
    }

    pub(super) fn of_window(window: HWND) -> Self {
        RETURNED.take();
        // SAFETY: the message takes plain values.
        unsafe {
            SendMessageW(window, WM_GETOBJECT, None, Some(LPARAM(uia::UiaRootObjectId as isize)))
        };
        let node = RETURNED.take().map(|provider| Self::of_provider(&provider));
        Self { window: Some(window), ..node.unwrap_or_default() }
    }

    pub(super) fn pattern<T: Interface>(&self, pattern: UIA_PATTERN_ID) -> Result<T> {
        let simple = self.simple.as_ref().ok_or_else(unsupported)?;
        // SAFETY: a COM call that takes a plain value.
        unsafe { simple.GetPatternProvider(pattern) }.map_err(|_| unsupported())?.cast()
    }

    /// Its window, unless that is a top-level one.
    pub(super) fn child_window(&self) -> Option<HWND> {
        // SAFETY: takes plain values.
        self.window.filter(|&window| unsafe { GetAncestor(window, GA_ROOT) } != window)
    }

    fn navigate(&self, direction: NavigateDirection) -> Option<Self> {
        // SAFETY: a COM call that takes a plain value.
        Some(Self::of_provider(&unsafe { self.fragment.as_ref()?.Navigate(direction) }.ok()?))
    }

    pub(super) fn parent(&self) -> Option<Self> {
        self.navigate(uia::NavigateDirection_Parent).or_else(|| {
            // SAFETY: takes a plain value.
            Some(Self::of_window(unsafe { GetParent(self.child_window()?) }.ok()?))
        })
    }

    /// Child windows come before the provider's own children, unless it lists them itself.
    pub(super) fn children(&self) -> Vec<Self> {
        let next = |child: &Self| child.navigate(uia::NavigateDirection_NextSibling);
        let own: Vec<_> =
            successors(self.navigate(uia::NavigateDirection_FirstChild), next).collect();
        // SAFETY: these take plain values.
        let windows: Vec<_> = unsafe {
            let first = self.window.and_then(|window| GetWindow(window, GW_CHILD).ok());
            successors(first, |&window| GetWindow(window, GW_HWNDNEXT).ok())
                .filter(|&window| IsWindowVisible(window).as_bool())
                .filter(|&window| own.iter().all(|child| child.window != Some(window)))
                .collect()
        };
        windows.into_iter().map(Self::of_window).chain(own).collect()
    }

    pub(super) fn runtime_id(&self) -> Vec<i32> {
        const OF_WINDOW: i32 = 42;
        if let Some(window) = self.window {
            return vec![OF_WINDOW, window_number(window)];
        }
        let Some(fragment) = &self.fragment else { return Vec::new() };
        // SAFETY: COM calls without arguments. A runtime id is an array of integers.
        unsafe {
            let own: Vec<i32> =
                fragment.GetRuntimeId().map(|it| take_array(it)).unwrap_or_default();
            if own.first() != Some(&uia::UiaAppendRuntimeId.cast_signed()) {
                return own;
            }
            let root = fragment.FragmentRoot().ok().and_then(|it| Self::of_provider(&it).window);
            [&[OF_WINDOW, root.map_or(0, window_number), 4], &own[1..]].concat()
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "clients get whole pixels")]
    pub(super) fn bounds(&self) -> [i32; 4] {
        // SAFETY: a COM call without arguments.
        let own = self.fragment.as_ref().and_then(|it| unsafe { it.BoundingRectangle() }.ok());
        if let Some(it) = own.filter(|own| own.width > 0.0) {
            return [it.left, it.top, it.left + it.width, it.top + it.height].map(|n| n as i32);
        }
        let mut rect = self.tab_bounds().unwrap_or_default();
        if let Some(window) = self.window {
            // SAFETY: the rectangle outlives the call.
            _ = unsafe { GetWindowRect(window, &raw mut rect) };
        }
        [rect.left, rect.top, rect.right, rect.bottom]
    }

    /// WinForms asks MSAA's proxy of the tab control for a tab's place, and Wine has no such proxy.
    fn tab_bounds(&self) -> Option<RECT> {
        // SAFETY: calls whose arguments outlive them. The message is sent only to a tab control.
        unsafe {
            let kind =
                self.simple.as_ref()?.GetPropertyValue(uia::UIA_ControlTypePropertyId).ok()?;
            (Value::from(&kind) == Value::Integer(uia::UIA_TabItemControlTypeId.0)).then_some(())?;
            let window = self.parent()?.child_window()?;
            let previous = |tab: &Self| tab.navigate(uia::NavigateDirection_PreviousSibling);
            let index =
                successors(previous(self), previous).filter(|it| it.window.is_none()).count();
            let mut corners = [POINT::default(); 2];
            let rect = LPARAM(corners.as_mut_ptr() as isize);
            SendMessageW(window, TCM_GETITEMRECT, Some(WPARAM(index)), Some(rect));
            MapWindowPoints(Some(window), None, &mut corners);
            let [POINT { x: left, y: top }, POINT { x: right, y: bottom }] = corners;
            Some(RECT { left, top, right, bottom })
        }
    }

    pub(super) fn focus(&self) -> Result<()> {
        // SAFETY: calls that take plain values.
        unsafe {
            if let Some(window) = self.child_window() {
                _ = SetFocus(Some(window));
            }
            self.fragment.as_ref().map_or(Ok(()), |fragment| fragment.SetFocus())
        }
    }
}

/// # Safety
///
/// `array` is null, or a vector of `T` that the caller owns.
pub(super) unsafe fn take_array<T: Clone>(array: *mut SAFEARRAY) -> Vec<T> {
    // SAFETY: as the caller promises.
    unsafe {
        let Some(vector) = array.as_ref() else { return Vec::new() };
        let indices = 0..vector.rgsabound[0].cElements as usize;
        let items = indices.map(|index| (*vector.pvData.cast::<T>().add(index)).clone()).collect();
        _ = SafeArrayDestroy(array);
        items
    }
}
