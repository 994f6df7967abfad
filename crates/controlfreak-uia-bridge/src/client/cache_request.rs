//! Which properties a fetch brings, and whether it brings children.

use parking_lot::Mutex;
use windows::Win32::Foundation::E_NOTIMPL;
use windows::Win32::UI::Accessibility::{
    AutomationElementMode, IUIAutomationCacheRequest, IUIAutomationCacheRequest_Impl,
    IUIAutomationCondition, TreeScope, TreeScope_Children, TreeScope_Descendants, UIA_PATTERN_ID,
    UIA_PROPERTY_ID,
};
use windows::core::{Interface, Ref, Result, implement};

use crate::protocol::Cache;

#[implement(IUIAutomationCacheRequest)]
#[derive(Default)]
pub(super) struct CacheRequest(Mutex<Cache>);

impl CacheRequest {
    pub(super) fn read(request: &IUIAutomationCacheRequest) -> Result<Cache> {
        Ok(request.cast_object_ref::<Self>()?.0.lock().clone())
    }
}

impl IUIAutomationCacheRequest_Impl for CacheRequest_Impl {
    fn AddProperty(&self, property: UIA_PROPERTY_ID) -> Result<()> {
        self.0.lock().properties.push(property.0);
        Ok(())
    }

    fn SetTreeScope(&self, scope: TreeScope) -> Result<()> {
        if scope.0 & TreeScope_Descendants.0 != 0 {
            return Err(E_NOTIMPL.into());
        }
        self.0.lock().with_children = scope.0 & TreeScope_Children.0 != 0;
        Ok(())
    }

    not_implemented! {
        AddPattern: (UIA_PATTERN_ID) -> ();
        Clone: () -> IUIAutomationCacheRequest;
        TreeScope: () -> TreeScope;
        TreeFilter: () -> IUIAutomationCondition;
        SetTreeFilter: (Ref<IUIAutomationCondition>) -> ();
        AutomationElementMode: () -> AutomationElementMode;
        SetAutomationElementMode: (AutomationElementMode) -> ();
    }
}
