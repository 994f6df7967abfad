//! An element as UI Automation would give it, for systems whose own client has no trees or patterns.
#![expect(clippy::inline_always, reason = "`implement` expands to it")]

use std::ffi::c_void;
use std::sync::Arc;

use parking_lot::Mutex;
use windows::Win32::Foundation::{E_NOTIMPL, HWND, POINT, RECT};
use windows::Win32::System::Com::SAFEARRAY;
use windows::Win32::System::Ole::{SafeArrayCreateVector, SafeArrayPutElement};
use windows::Win32::System::Variant::{VARIANT, VT_I4};
use windows::Win32::UI::Accessibility::{
    self as uia, IUIAutomationCacheRequest as Request, IUIAutomationCondition as Condition,
    IUIAutomationElement, IUIAutomationElement_Impl, IUIAutomationElementArray,
    IUIAutomationElementArray_Impl, IUIAutomationInvokePattern, IUIAutomationInvokePattern_Impl,
    IUIAutomationValuePattern, IUIAutomationValuePattern_Impl, OrientationType, TreeScope,
    UIA_CONTROLTYPE_ID, UIA_PATTERN_ID, UIA_PROPERTY_ID,
};
use windows::core::{BOOL, BSTR, GUID, HRESULT, IUnknown, Ref, Result, implement};

use super::snapshot::PROPERTIES;
use crate::window::Window;

#[derive(Default)]
pub(super) struct Model {
    pub(super) id: i32,
    pub(super) properties: Vec<(UIA_PROPERTY_ID, Box<dyn Fn() -> VARIANT + Send>)>,
    pub(super) children: Vec<Fake>,
    pub(super) window: Option<Window>,
    pub(super) is_gone: bool,
    /// Every call that would have reached the application.
    pub(super) calls: Vec<String>,
}

#[implement(
    IUIAutomationElement,
    IUIAutomationElementArray,
    IUIAutomationInvokePattern,
    IUIAutomationValuePattern
)]
#[derive(Clone)]
pub(super) struct Fake(pub(super) Arc<Mutex<Model>>);

impl Fake {
    pub(super) fn new(id: i32, control_type: UIA_CONTROLTYPE_ID, name: &'static str) -> Self {
        Self(Arc::new(Mutex::new(Model { id, ..Model::default() })))
            .with(uia::UIA_ControlTypePropertyId, control_type.0)
            .with(uia::UIA_NamePropertyId, name)
            .with(uia::UIA_IsEnabledPropertyId, true)
    }

    pub(super) fn with(
        self,
        property: UIA_PROPERTY_ID,
        value: impl Into<VARIANT> + Copy + Send + 'static,
    ) -> Self {
        self.0.lock().properties.insert(0, (property, Box::new(move || value.into())));
        self
    }

    fn get(&self, wanted: UIA_PROPERTY_ID) -> VARIANT {
        let model = self.0.lock();
        let found = model.properties.iter().find(|(property, _)| *property == wanted);
        found.map(|(_, value)| value()).unwrap_or_default()
    }

    fn called(&self, call: impl Into<String>) -> Result<()> {
        let mut model = self.0.lock();
        model.calls.push(call.into());
        if model.is_gone {
            HRESULT(uia::UIA_E_ELEMENTNOTAVAILABLE.cast_signed()).ok()
        } else {
            Ok(())
        }
    }
}

macro_rules! unused {
    ($($($name:ident)+ : $arguments:tt -> $result:ty;)*) => { $($(unused!(@ $name $arguments $result);)+)* };
    (@ $name:ident ($($argument:ty),*) $result:ty) => {
        fn $name(&self, $(_: $argument),*) -> Result<$result> {
            Err(E_NOTIMPL.into())
        }
    };
}

impl IUIAutomationElement_Impl for Fake_Impl {
    fn SetFocus(&self) -> Result<()> {
        self.called("SetFocus")
    }

    fn GetRuntimeId(&self) -> Result<*mut SAFEARRAY> {
        // SAFETY: puts two integers into a new array of two.
        unsafe {
            let array = SafeArrayCreateVector(VT_I4, 0, 2);
            for (index, number) in [(0, 42), (1, self.0.lock().id)] {
                SafeArrayPutElement(array, &raw const index, (&raw const number).cast())?;
            }
            Ok(array)
        }
    }

    fn BuildUpdatedCache(&self, _: Ref<Request>) -> Result<IUIAutomationElement> {
        self.called("BuildUpdatedCache").map(|()| Fake::clone(self).into())
    }

    fn GetCurrentPropertyValue(&self, property: UIA_PROPERTY_ID) -> Result<VARIANT> {
        self.called(format!("property {}", property.0)).map(|()| self.get(property))
    }

    fn GetCachedPropertyValue(&self, property: UIA_PROPERTY_ID) -> Result<VARIANT> {
        assert!(PROPERTIES.contains(&property), "{property:?} was not requested");
        Ok(self.get(property))
    }

    fn GetCurrentPattern(&self, _: UIA_PATTERN_ID) -> Result<IUnknown> {
        Ok(Fake::clone(self).into())
    }

    fn GetCachedChildren(&self) -> Result<IUIAutomationElementArray> {
        Ok(Fake::clone(self).into())
    }

    fn CachedNativeWindowHandle(&self) -> Result<HWND> {
        Ok(self.0.lock().window.map(Window::hwnd).unwrap_or_default())
    }

    fn CachedBoundingRectangle(&self) -> Result<RECT> {
        Ok(RECT { left: -30, top: 10, right: 20, bottom: 30 })
    }

    unused! {
        FindFirst: (TreeScope, Ref<Condition>) -> IUIAutomationElement;
        FindAll: (TreeScope, Ref<Condition>) -> IUIAutomationElementArray;
        FindFirstBuildCache: (TreeScope, Ref<Condition>, Ref<Request>) -> IUIAutomationElement;
        FindAllBuildCache: (TreeScope, Ref<Condition>, Ref<Request>) -> IUIAutomationElementArray;
        GetCurrentPropertyValueEx GetCachedPropertyValueEx: (UIA_PROPERTY_ID, BOOL) -> VARIANT;
        GetCurrentPatternAs GetCachedPatternAs: (UIA_PATTERN_ID, *const GUID, *mut *mut c_void) -> ();
        GetCachedPattern: (UIA_PATTERN_ID) -> IUnknown;
        GetClickablePoint: (*mut POINT) -> BOOL;
        GetCachedParent CurrentLabeledBy CachedLabeledBy: () -> IUIAutomationElement;
        CurrentProcessId CachedProcessId CurrentCulture CachedCulture: () -> i32;
        CurrentControlType CachedControlType: () -> UIA_CONTROLTYPE_ID;
        CurrentNativeWindowHandle: () -> HWND;
        CurrentOrientation CachedOrientation: () -> OrientationType;
        CurrentBoundingRectangle: () -> RECT;
        CurrentControllerFor CachedControllerFor CurrentDescribedBy CachedDescribedBy
        CurrentFlowsTo CachedFlowsTo: () -> IUIAutomationElementArray;
        CurrentLocalizedControlType CachedLocalizedControlType CurrentName CachedName
        CurrentAcceleratorKey CachedAcceleratorKey CurrentAccessKey CachedAccessKey
        CurrentAutomationId CachedAutomationId CurrentClassName CachedClassName
        CurrentHelpText CachedHelpText CurrentItemType CachedItemType CurrentFrameworkId
        CachedFrameworkId CurrentItemStatus CachedItemStatus CurrentAriaRole CachedAriaRole
        CurrentAriaProperties CachedAriaProperties CurrentProviderDescription
        CachedProviderDescription: () -> BSTR;
        CurrentHasKeyboardFocus CachedHasKeyboardFocus CurrentIsKeyboardFocusable
        CachedIsKeyboardFocusable CurrentIsEnabled CachedIsEnabled CurrentIsControlElement
        CachedIsControlElement CurrentIsContentElement CachedIsContentElement CurrentIsPassword
        CachedIsPassword CurrentIsOffscreen CachedIsOffscreen CurrentIsRequiredForForm
        CachedIsRequiredForForm CurrentIsDataValidForForm CachedIsDataValidForForm: () -> BOOL;
    }
}

impl IUIAutomationElementArray_Impl for Fake_Impl {
    fn Length(&self) -> Result<i32> {
        Ok(self.0.lock().children.len().try_into().unwrap())
    }

    fn GetElement(&self, index: i32) -> Result<IUIAutomationElement> {
        Ok(self.0.lock().children[usize::try_from(index).unwrap()].clone().into())
    }
}

impl IUIAutomationInvokePattern_Impl for Fake_Impl {
    fn Invoke(&self) -> Result<()> {
        self.called("Invoke")
    }
}

impl IUIAutomationValuePattern_Impl for Fake_Impl {
    fn SetValue(&self, value: &BSTR) -> Result<()> {
        self.called(format!("SetValue {}", String::from_utf16_lossy(value)))
    }

    unused! {
        CurrentValue CachedValue: () -> BSTR;
        CurrentIsReadOnly CachedIsReadOnly: () -> BOOL;
    }
}
