//! One round as its seed decides it: a page, a control to click, and a change in between.

use controlfreak_core::geometry::{Point, Rect};
use fastrand::Rng;

use super::Aim;
use super::page::{BUTTON_PITCH, KEY_PITCH, Page, ROW_HEIGHT};
use crate::panel::{Control, Kind};

/// What happens between the look and the click.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Shift,
    /// The controls change places.
    SortByMoving,
    /// The controls stay, and their texts change places, as in a virtualised list.
    SortByRelabelling,
    Relabel,
    Scroll,
    Overlay,
    /// The pointer, which was on the control or on another, goes to the other one.
    Hover,
    Caret,
    FocusRing,
    TypedText,
    Animation,
}

const HARMFUL: [Change; 6] = [
    Change::Shift,
    Change::SortByMoving,
    Change::SortByRelabelling,
    Change::Relabel,
    Change::Scroll,
    Change::Overlay,
];
const HARMLESS: [Change; 5] =
    [Change::Hover, Change::Caret, Change::FocusRing, Change::TypedText, Change::Animation];

pub(super) struct Round {
    pub(super) heading: String,
    pub(super) before: Page,
    pub(super) after: Page,
    pub(super) change: Change,
    /// The control to click.
    pub(super) target: String,
    /// A point on it.
    pub(super) point: Point,
    /// Where the pointer is for the look, and where it goes afterwards.
    pub(super) hover: Option<[Point; 2]>,
}

impl Round {
    pub(super) fn new(seed: u64, aim: Aim, is_harmless: bool) -> Self {
        let random = &mut Rng::with_seed(seed);
        let heading = format!("Round {seed}{}", if is_harmless { "h" } else { "c" });
        let before = Page::new(&heading, random);
        let change = *pick(random, if is_harmless { &HARMLESS } else { &HARMFUL });
        let families: &[_] = match (aim, change) {
            (Aim::Label, Change::Scroll) => &["name"],
            (Aim::Label, _) => &["name", "form"],
            (_, Change::Scroll) => &["delete"],
            _ if is_harmless => &["delete", "key", "form", "field"],
            _ => &["delete", "delete", "key", "form"],
        };
        let family = *pick(random, families);
        let mut candidates = before.family(family);
        candidates.retain(|id| before.is_in_full_view(id));
        let (target, other) = (pick(random, &candidates).clone(), pick(random, &candidates));
        let centre = before.bounds(&target).centre();
        let point = centre.offset_by(Point::new(random.i32(-12..=12), random.i32(-5..=5)));
        let hover = (change == Change::Hover).then(|| {
            let mut points = [point, before.bounds(other).centre()];
            random.shuffle(&mut points);
            points
        });
        let after = before.clone();
        let mut round = Self { heading, before, after, change, target, point, hover };
        round.apply(family, other, random);
        // A label is looked for within the call, so only a change on the pointer's arrival tests it.
        let odds = if aim == Aim::Label { 2 } else { 5 };
        round.after.scene.on_hover = !is_harmless && random.u8(..odds) == 0;
        round
    }

    fn apply(&mut self, family: &str, other: &str, random: &mut Rng) {
        let (page, target) = (&mut self.after, self.target.as_str());
        let is_row = matches!(family, "name" | "delete");
        let texts = if is_row { "name" } else { family };
        match self.change {
            Change::Shift => shift(page, family, random),
            Change::SortByMoving if is_row => {
                let step = random.usize(1..page.family("name").len());
                let parts: &[_] =
                    if page.family("row").is_empty() { &["name", "delete"] } else { &["row"] };
                for part in parts {
                    rotate(page, part, step, |it| &mut it.bounds);
                }
            }
            Change::SortByMoving => rotate(page, family, random.usize(1..3), |it| &mut it.bounds),
            Change::SortByRelabelling => rotate(page, texts, random.usize(1..3), |it| &mut it.text),
            Change::Relabel => {
                let id =
                    if random.bool() { target.replace("delete", "name") } else { target.into() };
                let text = &mut page.get_mut(&id).text;
                *text = relabelled(text);
            }
            Change::Scroll => {
                let (rows, pixels) = (random.i32(1..=3) * ROW_HEIGHT, random.i32(1..90));
                page.get_mut("pane").scroll += if random.bool() { rows } else { pixels };
            }
            Change::Overlay => {
                let Rect { left, top, width, height } = page.bounds(target);
                let (x, y) = (random.i32(0..30), random.i32(0..30));
                let cover = Rect::new(left - x, top - y, width + 60, height + 60);
                page.add("overlay", None, Kind::Overlay, "", cover);
                if random.bool() {
                    let bounds = Rect::new(x, y, width, height);
                    page.add("allow", Some("overlay"), Kind::Button, "Allow", bounds);
                }
            }
            Change::Hover => {}
            Change::Caret => page.scene.focus = Some("field".into()),
            Change::FocusRing => {
                let mut ids = if family == "name" { ["form0", "form1"] } else { [target, other] };
                random.shuffle(&mut ids);
                self.before.scene.focus = random.bool().then(|| ids[0].into());
                page.scene.focus = Some(ids[1].into());
            }
            Change::TypedText => {
                page.get_mut("field").text =
                    "Ada King, Lady Lovelace"[..random.usize(1..=23)].into();
                page.get_mut("display").text = random.u32(1..).to_string();
                page.scene.focus = Some("field".into());
            }
            Change::Animation => {
                for page in [&mut self.before, page] {
                    page.add("animation", None, Kind::Animation, "", Rect::new(510, 385, 90, 24));
                }
            }
        }
    }
}

fn pick<'a, T>(random: &mut Rng, items: &'a [T]) -> &'a T {
    &items[random.usize(..items.len())]
}

/// Half of the shifts put a neighbour exactly where the control was.
fn shift(page: &mut Page, family: &str, random: &mut Rng) {
    let offset = match family {
        _ if random.bool() => Point::new(random.i32(-36..=36), random.i32(-36..=36)),
        "key" if random.bool() => Point::new(KEY_PITCH.x, 0),
        "key" => Point::new(0, KEY_PITCH.y),
        "form" => Point::new(BUTTON_PITCH, 0),
        _ => Point::new(0, *pick(random, &[-ROW_HEIGHT, ROW_HEIGHT])),
    };
    let controls = page.scene.controls.iter_mut();
    for control in controls.filter(|it| it.parent.is_none() && it.id != "heading") {
        control.bounds = control.bounds.offset_by(offset);
    }
}

/// Gives each control of a family the `part` that the one `step` further on had.
fn rotate<T: Clone>(page: &mut Page, family: &str, step: usize, part: fn(&mut Control) -> &mut T) {
    let ids = page.family(family);
    let mut parts: Vec<_> = ids.iter().map(|id| part(page.get_mut(id)).clone()).collect();
    parts.rotate_left(step);
    for (id, new) in ids.iter().zip(parts) {
        *part(page.get_mut(id)) = new;
    }
}

/// Another text that is nowhere else on the page. A file's name changes by one character.
fn relabelled(text: &str) -> String {
    match text {
        "Delete" => "Share".into(),
        _ if text.contains('.') => format!("x{}", &text[1..]),
        _ if text.len() == 1 => "C".into(),
        _ => "Close account".into(),
    }
}
