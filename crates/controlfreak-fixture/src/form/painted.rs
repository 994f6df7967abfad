//! A control that only MSAA can describe: a check box, and a password that it would give away.
#![expect(clippy::inline_always, reason = "`implement` expands to it")]

use std::sync::atomic::{AtomicBool, Ordering};

use windows::Win32::Foundation::{E_NOTIMPL, HWND, LPARAM, LRESULT, WPARAM};
use windows::Win32::System::Com::{
    DISPATCH_FLAGS, DISPPARAMS, EXCEPINFO, IDispatch, IDispatch_Impl, ITypeInfo,
};
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{
    self as msaa, IAccessible, IAccessible_Impl, LresultFromObject,
};
use windows::Win32::UI::WindowsAndMessaging::{self as wm, DefWindowProcW};
use windows::core::{BSTR, GUID, Interface, PCWSTR, Result, implement};

static IS_TICKED: AtomicBool = AtomicBool::new(false);

/// The control itself, then its children.
const PARTS: [(u32, &str); 3] = [
    (msaa::ROLE_SYSTEM_CLIENT, ""),
    (msaa::ROLE_SYSTEM_CHECKBUTTON, "Painted box"),
    (msaa::ROLE_SYSTEM_TEXT, "Painted secret"),
];

pub(crate) extern "system" fn procedure(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
) -> LRESULT {
    #[expect(clippy::cast_possible_truncation, reason = "an object id is the low 32 bits")]
    let wants_client = message == wm::WM_GETOBJECT && second.0 as i32 == wm::OBJID_CLIENT.0;
    // SAFETY: passes on what Windows gave, and an object that outlives the call.
    unsafe {
        if wants_client {
            return LresultFromObject(&IAccessible::IID, first, &IAccessible::from(Painted));
        }
        DefWindowProcW(window, message, first, second)
    }
}

#[implement(IAccessible)]
struct Painted;

fn index(child: &VARIANT) -> usize {
    // SAFETY: MSAA's child ids are 32-bit integers.
    unsafe { child.Anonymous.Anonymous.Anonymous.ulVal as usize }
}

macro_rules! unused {
    ($($name:ident($($argument:ty),*) -> $result:ty;)*) => { $(
        fn $name(&self, $(_: $argument),*) -> Result<$result> {
            Err(E_NOTIMPL.into())
        }
    )* };
}

impl IAccessible_Impl for Painted_Impl {
    fn accChildCount(&self) -> Result<i32> {
        Ok(2)
    }

    fn get_accName(&self, child: &VARIANT) -> Result<BSTR> {
        Ok(PARTS[index(child)].1.into())
    }

    fn get_accValue(&self, _: &VARIANT) -> Result<BSTR> {
        Ok("hunter2".into())
    }

    fn get_accRole(&self, child: &VARIANT) -> Result<VARIANT> {
        Ok(PARTS[index(child)].0.cast_signed().into())
    }

    fn get_accState(&self, child: &VARIANT) -> Result<VARIANT> {
        let checked = if IS_TICKED.load(Ordering::Relaxed) { wm::STATE_SYSTEM_CHECKED } else { 0 };
        Ok([0, checked, wm::STATE_SYSTEM_PROTECTED][index(child)].cast_signed().into())
    }

    fn get_accDefaultAction(&self, _: &VARIANT) -> Result<BSTR> {
        Ok("Check".into())
    }

    fn accDoDefaultAction(&self, child: &VARIANT) -> Result<()> {
        IS_TICKED.fetch_xor(index(child) == 1, Ordering::Relaxed);
        Ok(())
    }

    unused! {
        accParent() -> IDispatch;
        get_accChild(&VARIANT) -> IDispatch;
        get_accDescription(&VARIANT) -> BSTR;
        get_accHelp(&VARIANT) -> BSTR;
        get_accHelpTopic(*mut BSTR, &VARIANT) -> i32;
        get_accKeyboardShortcut(&VARIANT) -> BSTR;
        accFocus() -> VARIANT;
        accSelection() -> VARIANT;
        accSelect(i32, &VARIANT) -> ();
        accLocation(*mut i32, *mut i32, *mut i32, *mut i32, &VARIANT) -> ();
        accNavigate(i32, &VARIANT) -> VARIANT;
        accHitTest(i32, i32) -> VARIANT;
        put_accName(&VARIANT, &BSTR) -> ();
        put_accValue(&VARIANT, &BSTR) -> ();
    }
}

impl IDispatch_Impl for Painted_Impl {
    unused! {
        GetTypeInfoCount() -> u32;
        GetTypeInfo(u32, u32) -> ITypeInfo;
        GetIDsOfNames(*const GUID, *const PCWSTR, u32, u32, *mut i32) -> ();
        Invoke(i32, *const GUID, u32, DISPATCH_FLAGS, *const DISPPARAMS, *mut VARIANT, *mut EXCEPINFO, *mut u32) -> ();
    }
}
