//! Reading a `VARIANT` as exactly the type that it holds, with no coercion.

use windows::Win32::System::Com::IDispatch;
use windows::Win32::System::Variant::{VARIANT, VT_BOOL, VT_BSTR, VT_DISPATCH, VT_I4, VT_R8};

pub(super) fn integer(variant: &VARIANT) -> Option<i32> {
    // SAFETY: the tag names the field.
    (variant.vt() == VT_I4).then(|| unsafe { variant.Anonymous.Anonymous.Anonymous.lVal })
}

pub(super) fn number(variant: &VARIANT) -> Option<f64> {
    // SAFETY: the tag names the field.
    (variant.vt() == VT_R8).then(|| unsafe { variant.Anonymous.Anonymous.Anonymous.dblVal })
}

pub(super) fn boolean(variant: &VARIANT) -> Option<bool> {
    // SAFETY: the tag names the field.
    (variant.vt() == VT_BOOL)
        .then(|| unsafe { variant.Anonymous.Anonymous.Anonymous.boolVal.0 != 0 })
}

pub(super) fn text(variant: &VARIANT) -> Option<String> {
    // SAFETY: the tag names the field.
    let units = || unsafe { &variant.Anonymous.Anonymous.Anonymous.bstrVal };
    (variant.vt() == VT_BSTR).then(|| String::from_utf16_lossy(units()))
}

pub(super) fn object(variant: &VARIANT) -> Option<IDispatch> {
    // SAFETY: the tag names the field.
    let object = || unsafe { (*variant.Anonymous.Anonymous.Anonymous.pdispVal).clone() };
    (variant.vt() == VT_DISPATCH).then(object)?
}
