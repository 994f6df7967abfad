//! `--private-desktop`.

use std::ffi::OsString;

use clap::Args;
use controlfreak_core::Result;
use controlfreak_linux::PrivateDesktop;

const SIDES: std::ops::RangeInclusive<u32> = 200..=7680;

#[derive(Args)]
#[group(id = "private")]
pub(crate) struct Options {
    /// Serve a new off-screen desktop, and remove it on exit [default size: 1280x800]
    #[arg(long, value_name = "WxH", value_parser = size)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "1280x800")]
    private_desktop: Option<(u32, u32)>,

    /// The program to start on the private desktop, and its arguments
    #[arg(last = true, requires = "private_desktop")]
    program: Vec<OsString>,
}

impl Options {
    /// Changes this process's environment, so no other thread may have been started.
    pub(crate) fn start(&self) -> Result<Option<PrivateDesktop>> {
        self.private_desktop.map(|size| PrivateDesktop::start(size, &self.program)).transpose()
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| side(width).zip(side(height)))
        .ok_or_else(|| {
            format!("give a size such as 1920x1080, from {} to {}", SIDES.start(), SIDES.end())
        })
}
