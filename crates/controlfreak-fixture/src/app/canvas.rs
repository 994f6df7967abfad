//! What a window shows behind its field.

use std::fs;

use anyhow::Result;
use controlfreak_core::geometry::Rect;
use controlfreak_fixture::{Look, MARKER_SIZE, MARKERS, Pane, decode_png};
use controlfreak_pixels::{Area, Frame, Rgb};

pub(crate) struct Canvas {
    look: Look,
    picture: Option<Frame>,
    patches: Vec<(Rect, Rgb)>,
}

impl Canvas {
    pub(crate) fn plain(pane: Pane) -> Self {
        Self { look: Look::Plain(pane.colour()), picture: None, patches: Vec::new() }
    }

    pub(crate) fn paint(&mut self, look: Look) -> Result<()> {
        let picture = match &look {
            Look::Picture(path) => Some(decode_png(&fs::read(path)?)?),
            _ => None,
        };
        *self = Self { look, picture, patches: Vec::new() };
        Ok(())
    }

    pub(crate) fn patch(&mut self, place: Rect, colour: Rgb) {
        self.patches.retain(|(earlier, _)| *earlier != place);
        self.patches.push((place, colour));
    }

    pub(crate) fn render(&self, width: u32, height: u32) -> Frame {
        let background =
            if let Look::Plain(colour) = self.look { colour } else { Pane::Main.colour() };
        let mut frame = Frame::filled(width, height, background);
        match self.look {
            Look::Markers => draw_markers(&mut frame),
            Look::Noise => draw_noise(&mut frame),
            Look::Plain(_) | Look::Picture(_) => {}
        }
        if let Some(picture) = &self.picture {
            frame.paste(picture, 0, 0);
        }
        for (place, colour) in &self.patches {
            if let Some(area) = place.area_in(frame.area().into()) {
                frame.fill(area, *colour);
            }
        }
        frame
    }
}

fn draw_markers(frame: &mut Frame) {
    let right = frame.width().saturating_sub(MARKER_SIZE);
    let bottom = frame.height().saturating_sub(MARKER_SIZE);
    let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
    for ((x, y), colour) in corners.into_iter().zip(MARKERS) {
        frame.fill(Area { x, y, width: MARKER_SIZE, height: MARKER_SIZE }, colour);
    }
}

fn draw_noise(frame: &mut Frame) {
    let mut state = 1u64;
    for bytes in frame.bytes_mut().as_chunks_mut().0 {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        *bytes = state.to_le_bytes();
    }
}
