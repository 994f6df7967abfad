//! Switching a Linux desktop's accessibility on, and back off.

use std::fs;
use std::path::PathBuf;

use controlfreak_linux::setup::accessibility as setting;

use crate::receipt::Receipt;
use crate::{Fault, Outcome, Setup, staging};

/// Its receipt exists only while the setting is on because of setup.
const RECEIPT_NAME: &str = "accessibility.json";
const RECEIPT: &[u8] = b"{\"format\": 1}\n";

impl Setup<'_> {
    /// Whether the desktop has the setting, and it is off.
    pub fn is_accessibility_off(&self) -> bool {
        setting::is_on().is_ok_and(|is_on| !is_on)
    }

    /// Switches it on: `Added`, or `Unchanged` if it was.
    pub fn add_accessibility(&self) -> Result<Outcome, Fault> {
        if setting::is_on().map_err(Fault::NoAccessibilityService)? {
            return Ok(Outcome::Unchanged);
        }
        if !self.dry_run {
            // The receipt comes first, so that a run that is killed can still be undone.
            let receipt = self.accessibility_receipt()?;
            staging::save(self.guards, &receipt, RECEIPT)
                .map_err(Fault::during("save the receipt"))?;
            setting::switch(true)
                .inspect_err(|_| Receipt::discard(&receipt))
                .map_err(Fault::NoAccessibilityService)?;
        }
        Ok(Outcome::Added)
    }

    /// Switches it off if setup switched it on: `Removed`, or else `Absent`. It is `Kept` while a
    /// screen reader needs it.
    pub fn remove_accessibility(&self) -> Result<Outcome, Fault> {
        let receipt = self.accessibility_receipt()?;
        if !fs::exists(&receipt).map_err(Fault::during("read the receipt"))? {
            return Ok(Outcome::Absent);
        }
        if setting::has_screen_reader().map_err(Fault::NoAccessibilityService)? {
            return Ok(Outcome::Kept);
        }
        if !self.dry_run {
            setting::switch(false).map_err(Fault::NoAccessibilityService)?;
            Receipt::discard(&receipt);
        }
        Ok(Outcome::Removed)
    }

    fn accessibility_receipt(&self) -> Result<PathBuf, Fault> {
        Ok(self.environment.receipts()?.join(RECEIPT_NAME))
    }
}
