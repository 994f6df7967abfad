//! How large an image of a frame should be.

const DEFAULT_MAX_WIDTH: u32 = 1280;
/// Beyond either limit, vision models scale an image again, and its coordinates no longer hold.
const DEFAULT_MAX_EDGE: u32 = 1568;
const DEFAULT_MAX_TILES: u32 = 1568;
const TILE_EDGE: u32 = 28;

/// The limit on an image's size. A frame is never enlarged, and keeps its proportions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sizing {
    /// At most 1280 pixels wide, 1568 on an edge, and 1568 tiles of 28 by 28.
    #[default]
    Default,
    /// At most this wide.
    MaxWidth(u32),
    /// Pixel for pixel.
    Native,
}

/// A width and a height, neither of them zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) width: u32,
    pub(crate) height: u32,
}

impl Sizing {
    /// The largest size within this limit.
    pub(crate) fn apply(self, source: Size) -> Size {
        match self {
            Self::Native => source,
            Self::MaxWidth(width) => source.shrunk(width, source.width),
            Self::Default => (1..=source.long_edge().min(DEFAULT_MAX_EDGE))
                .rev()
                .map(|edge| source.shrunk(edge, source.long_edge()))
                .find(|size| size.width <= DEFAULT_MAX_WIDTH && size.tiles() <= DEFAULT_MAX_TILES)
                .unwrap_or(source),
        }
    }
}

impl Size {
    pub(crate) fn long_edge(self) -> u32 {
        self.width.max(self.height)
    }

    /// This size times `numerator / denominator`, if that is smaller.
    pub(crate) fn shrunk(self, numerator: u32, denominator: u32) -> Self {
        let (numerator, denominator) = (u64::from(numerator), u64::from(denominator));
        let shrink = |edge: u32| {
            let rounded = (u64::from(edge) * numerator + denominator / 2) / denominator;
            u32::try_from(rounded).map_or(edge, |rounded| rounded.clamp(1, edge))
        };
        Self { width: shrink(self.width), height: shrink(self.height) }
    }

    fn tiles(self) -> u32 {
        self.width.div_ceil(TILE_EDGE) * self.height.div_ceil(TILE_EDGE)
    }
}
