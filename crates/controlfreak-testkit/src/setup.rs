//! The kinds of desktop.

use controlfreak_core::geometry::Rect;

/// Which build of the server runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// The Linux build.
    X11,
    /// The Windows build: under Wine on Linux.
    Windows,
}

impl Platform {
    /// The platform of this program.
    pub const HOST: Self = if cfg!(windows) { Self::Windows } else { Self::X11 };

    /// Whether this machine needs Wine for it.
    pub fn is_wine(self) -> bool {
        self != Self::HOST
    }
}

/// What a desktop is like. A real Windows desktop cannot be changed, and counts as the standard one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The width and height of each display.
    pub size: (u32, u32),
    /// How many displays stand left of the primary, at negative origins on Windows.
    pub displays_to_the_left: u16,
    /// Dots per inch: 96 is 100%.
    pub dpi: u32,
    /// Whether windows can be translucent.
    pub has_compositor: bool,
    /// Whether Wine draws a desktop of its own, with a taskbar.
    pub has_wine_shell: bool,
}

impl Setup {
    /// One display of 1920×1080 at 100%, without a compositor.
    pub const STANDARD: Self = Self {
        size: (1920, 1080),
        displays_to_the_left: 0,
        dpi: 96,
        has_compositor: false,
        has_wine_shell: false,
    };
    /// Two displays.
    pub const TWO_DISPLAYS: Self = Self { displays_to_the_left: 1, ..Self::STANDARD };
    /// 150% scaling.
    pub const SCALED: Self = Self { dpi: 144, ..Self::STANDARD };
    /// With a compositor.
    pub const COMPOSITED: Self = Self { has_compositor: true, ..Self::STANDARD };
    /// Wine's own desktop.
    pub const WINE_SHELL: Self = Self { has_wine_shell: true, ..Self::STANDARD };
    /// One display of 3840×2160.
    pub const LARGE: Self = Self { size: (3840, 2160), ..Self::STANDARD };

    /// The displays in `platform`'s virtual desktop, primary first.
    pub fn displays(self, platform: Platform) -> Vec<Rect> {
        let (width, height) = self.size;
        let others = i32::from(self.displays_to_the_left);
        let primary = if platform == Platform::X11 { others } else { 0 };
        let left = |index| (primary - index) * width.cast_signed();
        (0..=others).map(|index| Rect::new(left(index), 0, width, height)).collect()
    }
}
