use std::time::Duration;

use super::*;
use crate::backend::{Display, GlowLevel};
use crate::geometry::{Point, Rect};

const DISPLAY: Rect = Rect::new(-1280, -100, 1280, 720);
const BLUE: Palette = Palette::new(false);

/// The pixel at a position within [`DISPLAY`]; transparent where there is no strip.
fn pixel(strips: &[Strip], x: i32, y: i32) -> [u8; 4] {
    let point = Point::new(x, y).offset_by(DISPLAY.origin());
    strips.iter().find(|strip| strip.bounds.contains(point)).map_or([0; 4], |strip| {
        let Point { x, y } = point.relative_to(strip.bounds.origin());
        let index = y.unsigned_abs() * strip.bounds.width + x.unsigned_abs();
        strip.pixels.as_chunks().0[index as usize]
    })
}

#[test]
fn the_glow_is_the_core_over_the_base_and_fades_across_230_pixels() {
    let strips = glow_strips(DISPLAY, GlowStyle::Full, BLUE);
    // 26% of #9ADBFF over 42% of #267DFF.
    assert_eq!(pixel(&strips, 640, 0), [146, 96, 52, 146]);
    let alphas: Vec<_> = (0..360).map(|y| pixel(&strips, 640, y)[3]).collect();
    assert!(alphas.is_sorted_by(|outer, inner| outer >= inner && outer - inner <= 3));
    assert!(alphas[210] > 0 && alphas[229] == 0);
    // The core has ended at 39% of the width, which leaves the base's own hue.
    assert_eq!(pixel(&strips, 640, 90), [40, 19, 6, 40]);
}

#[test]
fn every_edge_and_corner_is_alike_and_no_seam_shows() {
    let strips = glow_strips(DISPLAY, GlowStyle::Full, BLUE);
    for (x, y) in (0..360).step_by(7).flat_map(|x| (0..360).map(move |y| (x, y))) {
        let here = pixel(&strips, x, y);
        assert_eq!(here, pixel(&strips, y, x));
        assert_eq!(here, pixel(&strips, 1279 - x, 719 - y));
        assert!(here[3].abs_diff(pixel(&strips, x, y + 1)[3]) <= 3);
        assert!(here.iter().all(|&channel| channel <= here[3]) && here[3] <= 146);
    }
}

#[test]
fn strips_cover_a_small_display_exactly_once() {
    for (width, height) in [(1, 1), (300, 200), (460, 461), (200, 900)] {
        let display = Rect::new(5, -5, width, height);
        let strips = glow_strips(display, GlowStyle::Full, BLUE);
        let bytes: usize = strips.iter().map(|strip| strip.pixels.len()).sum();
        assert_eq!(bytes as u64, display.pixel_count() * 4);
        for (index, Strip { bounds, .. }) in strips.iter().enumerate() {
            assert!(display.encloses(*bounds));
            assert!(
                strips[..index].iter().all(|other| other.bounds.intersection(*bounds).is_none())
            );
        }
    }
}

#[test]
fn the_narrow_edge_is_opaque_and_red_when_elevated() {
    let strips = glow_strips(DISPLAY, GlowStyle::Narrow, Palette::new(true));
    assert_eq!(pixel(&strips, 3, 300), [0x41, 0x30, 0xEE, 0xFF]);
    assert_eq!(pixel(&strips, 4, 300), [0; 4]);
}

#[test]
fn the_glow_breathes_by_18_percent_in_4700_ms_and_is_armed_at_48_percent() {
    let at = Duration::from_millis;
    let mut brightness = Brightness::default();
    brightness.set(Some(GlowLevel::Acting), at(0));
    assert_eq!([0, 2350, 4700].map(|ms| brightness.opacity(at(ms))), [255, 209, 255]);

    brightness.set(Some(GlowLevel::Armed), at(4700));
    assert_eq!([4700, 9400].map(|ms| brightness.opacity(at(ms))), [255, 122]);

    brightness.set(Some(GlowLevel::Acting), at(9400));
    assert_eq!(brightness.opacity(at(9400)), 255, "it brightens at once");
}

#[test]
fn a_hidden_glow_fades_and_then_needs_no_frames() {
    let at = Duration::from_millis;
    let mut brightness = Brightness::default();
    assert_eq!(brightness.next_frame(at(0)), None);
    brightness.set(Some(GlowLevel::Armed), at(0));
    brightness.set(None, at(0));
    assert!(brightness.opacity(at(200)) > 0 && brightness.next_frame(at(200)).is_some());
    assert_eq!((brightness.opacity(at(400)), brightness.next_frame(at(400))), (0, None));
}

#[test]
fn the_bar_is_centred_16_scaled_pixels_below_the_top() {
    let (id, name) = (String::new(), String::new());
    let primary = Display { id, name, bounds: DISPLAY, is_primary: true, scale: 1.5 };
    assert_eq!(bar_bounds(&primary, 540), Rect::new(-940, -76, 600, 54));
    assert_eq!(bar_bounds(&primary, 5000), Rect::new(-1280, -76, 1280, 54));
}
