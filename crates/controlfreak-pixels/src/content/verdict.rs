//! Deciding which marks make a point what it is, and whether they are still there.
//!
//! Lengths are pixels at 100%.

use super::caret::without_blink;
use super::grid::{Cell, is_handle, is_highlighted};
use super::ink::{Enclosure, FAINT, Ink, STRONG};
use super::shape::{are_alike, are_same, is_unchanged, is_word};
use crate::{Area, Gray};

/// An enclosure up to this high is one control or one row, and a taller one is a pane.
const TALLEST_CONTROL: u32 = 100;

/// How far from the point its own marks may be, across and down, where no border says.
const OWN_MARKS: (u32, u32) = (40, 10);

/// How far above or below a repeated control its heading or caption may be.
const FARTHEST_CAPTION: u32 = 200;

/// No digit of ordinary text is this large both ways.
const SMALLEST_ICON: u32 = 12;

/// How much of the name of a row no hover covers.
const NAME_START: u32 = 100;

/// A step in brightness that no hover or loss of focus makes over a large area.
const DIMMING: u8 = 30;

/// A point of two pictures.
#[derive(Clone, Debug)]
pub struct Spot {
    /// The pixel.
    pub point: Area,
    /// 2 at 200%.
    pub scale: u32,
    /// Pixels in the fields and canvases that have been typed or drawn into meanwhile.
    pub edited: Vec<Area>,
}

/// Whether a point still shows the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// It does.
    Same,
    /// It does not.
    Different,
    /// It does if each of these areas keeps changing by itself, as a spinner or a video does.
    SameIfAnimated(Vec<Area>),
}

/// Compares the thing at a point and, if there are others like it, what stands beside it.
pub fn likeness(then: &Gray, now: &Gray, spot: &Spot) -> Likeness {
    if then == now {
        return Likeness::Same;
    }
    let comparison = Comparison::new(then, now, spot);
    let own = comparison.own_marks(&comparison.then, comparison.enclosure);
    if is_picture(then, spot) {
        let around = spot.point.grown(32 * spot.scale, 32 * spot.scale).within(then.area());
        return verdict(Vec::from_iter((!comparison.keeps(around)).then_some(around)));
    }
    let mut changed = comparison.changed(&own);
    let is_dimmed = 2 * count_steps(then.values(), now.values(), DIMMING) > then.values().len();
    if (changed.len() == own.len() && !own.is_empty()) || is_dimmed || comparison.is_replaced(&own)
    {
        return Likeness::Different;
    }
    changed.extend(comparison.changed(&comparison.neighbours(&own)));
    verdict(changed)
}

/// Compares only what is under a pointer that has just arrived, where a hover may have put another
/// control. The rest of the row may change too, as long as its name, the longest mark, stays.
pub fn likeness_nearby(then: &Gray, now: &Gray, spot: &Spot) -> Likeness {
    if then == now || is_picture(then, spot) {
        return Likeness::Same;
    }
    let steady = without_blink(then, now, spot);
    let comparison = Comparison::new(then, steady.as_ref().unwrap_or(now), spot);
    let comparison = Comparison { is_hover: true, ..comparison };
    let own = comparison.own_marks(&comparison.then, comparison.enclosure);
    let near = spot.point.grown(OWN_MARKS.0 * spot.scale, OWN_MARKS.0 * spot.scale);
    let parts: Vec<_> =
        own.iter().filter(|it| it.overlaps(near)).map(|it| it.within(near)).collect();
    let changed: Vec<_> = parts.iter().copied().filter(|&it| !comparison.keeps(it)).collect();
    let is_under_pointer =
        |part: &Area| part.overlaps(spot.point.grown(4 * spot.scale, 8 * spot.scale));
    let is_gone = !parts.is_empty() && changed.len() == parts.len();
    // A hover may put buttons over a row's date, or over the end of its name.
    let name = comparison.neighbours(&own).into_iter().max_by_key(|mark| mark.width);
    let start = name.map(|it| Area { width: it.width.min(NAME_START * spot.scale), ..it });
    let is_in_other_row = start.is_some_and(|start| !comparison.keeps(start));
    if is_gone || is_in_other_row || comparison.is_replaced(&own) || comparison.has_moved() {
        return Likeness::Different;
    }
    verdict(changed.into_iter().filter(is_under_pointer).collect())
}

/// Whether a mark that made the point what it was is now higher or lower. Unlike [`likeness`], this
/// takes no notice of what a drag draws over the picture.
pub fn has_moved(then: &Gray, now: &Gray, spot: &Spot) -> bool {
    then != now && Comparison::new(then, now, spot).has_moved()
}

fn verdict(changed: Vec<Area>) -> Likeness {
    if changed.is_empty() { Likeness::Same } else { Likeness::SameIfAnimated(changed) }
}

struct Comparison<'a> {
    then: Ink<'a>,
    now: Ink<'a>,
    point: Area,
    scale: u32,
    /// Whether nothing but the pointer's arrival lies between the two.
    is_hover: bool,
    /// The rest is of the earlier picture.
    marks: Vec<Area>,
    enclosure: Enclosure,
    is_in_grid: bool,
    edited: Vec<Enclosure>,
}

impl<'a> Comparison<'a> {
    fn new(then: &'a Gray, now: &'a Gray, Spot { point, scale, edited }: &Spot) -> Self {
        let (then, now) = (Ink::of(then, *scale), Ink::of(now, *scale));
        let is_in_grid = Cell::at(&then, *point).is_some();
        let mut marks = then.marks(then.gray.area().rows());
        marks.retain(|&mark| !(is_in_grid && is_handle(&then, mark)));
        Self {
            marks,
            is_in_grid,
            enclosure: then.enclosure(*point),
            edited: edited.iter().map(|&it| then.enclosure(it)).collect(),
            point: *point,
            scale: *scale,
            is_hover: false,
            then,
            now,
        }
    }

    /// The label or icon of the thing at the point, nearest first. What was typed into a field is none.
    fn own_marks(&self, ink: &Ink<'_>, enclosure: Enclosure) -> Vec<Area> {
        let is_control = self.is_control(enclosure);
        let reach = (OWN_MARKS.0 * self.scale, OWN_MARKS.1 * self.scale);
        let mut marks = ink.marks(self.point.grown(0, TALLEST_CONTROL * self.scale).rows());
        marks.retain(|&mark| {
            let is_level = is_control || mark.gap(self.point).1 <= reach.1;
            is_level
                && mark.centre().overlaps(enclosure.area)
                && !self.is_typed(mark)
                && !(self.is_in_grid && is_handle(ink, mark))
        });
        // A few check boxes between two fields are enclosed as one control would be.
        let is_box = |mark: &Area| mark.overlaps(self.point) && !is_word(*mark);
        if let Some(own_box) = marks.iter().copied().find(is_box) {
            marks.retain(|mark| mark.gap(own_box).1 == 0);
        }
        marks.sort_by_key(|mark| {
            let (across, down) = mark.gap(self.point);
            across + 4 * down
        });
        // In a wide row the nearest mark counts, however far it is.
        let is_near = |mark: &&Area| mark.gap(self.point).0 <= reach.0;
        let near: Vec<_> = marks.iter().filter(is_near).copied().collect();
        if near.is_empty() { marks.first().copied().into_iter().collect() } else { near }
    }

    fn has_moved(&self) -> bool {
        let Comparison { then, now, marks, .. } = self;
        let own = self.own_marks(then, self.enclosure);
        let later = now.marks(now.gray.area().rows());
        let changed = self.changed(&[self.neighbours(&own), own].concat());
        changed.into_iter().any(|mark| {
            let is_copy = |ink, other: Area| {
                other.x.abs_diff(mark.x) <= 2
                    && other.gap(mark).1 > 0
                    && are_alike((then, mark), (ink, other))
            };
            // A copy that was there before has not moved there.
            let was_there =
                |copy: Area| marks.iter().any(|&it| it.overlaps(copy) && self.keeps(it));
            later.iter().any(|&copy| is_copy(now, copy) && !was_there(copy))
        })
    }

    /// What tells the thing at the point from others that look the same. Nothing, if there are none.
    fn neighbours(&self, own: &[Area]) -> Vec<Area> {
        let Some(&first) = own.first() else {
            // An empty field or an empty check box looks like every other.
            let area = self.enclosure.area;
            return if self.is_control(self.enclosure) {
                self.beside_or_around(area, &[])
            } else {
                Vec::new()
            };
        };
        let twins: Vec<_> = self.twins_of(first).collect();
        if twins.is_empty() { Vec::new() } else { self.beside_or_around(first, &twins) }
    }

    fn beside_or_around(&self, place: Area, twins: &[Area]) -> Vec<Area> {
        let others = || {
            let is_other =
                move |mark: &Area| !mark.centre().overlaps(place) && !self.is_typed(*mark);
            self.marks.iter().copied().filter(is_other)
        };
        let in_row = |mark: Area, row: Area| mark.gap(row).1 <= 4 * self.scale;
        // What has no counterpart in the row of any twin is in another pane, and no part of this row.
        let is_column = |mark: Area| {
            let rows = twins.iter().filter(|&&twin| !in_row(twin, place));
            let has_counterpart =
                |&twin: &Area| others().any(|it| in_row(it, twin) && it.gap(mark).0 == 0);
            rows.clone().next().is_none() || rows.clone().any(has_counterpart)
        };
        let mut neighbours: Vec<_> =
            others().filter(|&it| in_row(it, place) && is_column(it)).collect();
        // In a list of files the name tells the row, and its icon changes when it is selected.
        let own = (!twins.is_empty() && !neighbours.is_empty()).then_some(place);
        let has_name = neighbours.iter().copied().chain(own).any(|it| self.is_unique_word(it));
        if has_name {
            let is_icon = |mark: Area| {
                !is_word(mark) && mark.width.min(mark.height) >= SMALLEST_ICON * self.scale
            };
            neighbours.retain(|&mark| !is_icon(mark));
        }
        let is_told_apart =
            has_name || neighbours.iter().any(|&mark| self.twins_of(mark).next().is_none());
        if !is_told_apart || twins.iter().any(|&twin| in_row(twin, place)) {
            let column = place.grown(TALLEST_CONTROL * self.scale, FARTHEST_CAPTION * self.scale);
            let mut around: Vec<_> =
                others().filter(|&it| !in_row(it, place) && it.overlaps(column)).collect();
            around.retain(|&mark| self.twins_of(mark).next().is_none());
            around.sort_by_key(|mark| mark.gap(place).1 + mark.gap(place).0);
            // A field has one label; a card has a few lines.
            neighbours.extend(around.into_iter().take(if twins.is_empty() { 1 } else { 3 }));
        }
        neighbours
    }

    fn is_unique_word(&self, mark: Area) -> bool {
        let is_copy = |&other: &Area| {
            !other.overlaps(mark) && are_same((&self.then, mark), (&self.then, other))
        };
        is_word(mark) && !self.marks.iter().any(is_copy)
    }

    fn twins_of(&self, mark: Area) -> impl Iterator<Item = Area> {
        let is_twin = move |&other: &Area| {
            !other.overlaps(mark) && are_alike((&self.then, mark), (&self.then, other))
        };
        self.marks.iter().copied().filter(is_twin)
    }

    /// Whether something else has come to the point, though the marks of the old thing remain.
    fn is_replaced(&self, own: &[Area]) -> bool {
        let Enclosure { area, has_side } = self.enclosure;
        if self.edited.iter().any(|it| it.area == area) && own.is_empty() {
            return !self.keeps_sides();
        }
        let later = self.now.enclosure(self.point);
        let touch = self.point.grown(4 * self.scale, 4 * self.scale);
        let is_new_control = self.is_control(later) && later.has_side == [true; 4];
        // Text in a field that was empty does not make it another field.
        let is_field = own.is_empty() && self.is_control(self.enclosure) && has_side == [true; 4];
        let is_same_field =
            is_field && later.area.grown(4 * self.scale, 4 * self.scale).within(area) == area;
        let marks = self.own_marks(&self.now, later);
        let mut at_point = marks.iter().filter(|it| is_new_control || it.overlaps(touch)).take(1);
        let is_new = |&mark: &Area| !own.iter().any(|it| it.overlaps(mark)) && !self.keeps(mark);
        if !is_same_field && at_point.any(is_new) {
            return true;
        }
        // Far from any mark, only the borders and the background say what the point is on.
        let is_bare = own.first().is_none_or(|it| it.gap(self.point).0 > OWN_MARKS.0 * self.scale);
        own.is_empty() && !self.keeps_sides() || is_bare && self.is_repainted()
    }

    /// Whether the borders near the point are where they were.
    fn keeps_sides(&self) -> bool {
        let (Enclosure { area, has_side }, Area { x, y, .. }) = (self.enclosure, self.point);
        let crossings = [(area.x, y), (x, area.y), (area.right(), y), (x, area.bottom())];
        // A hover's shade can be that of a pale icon, whose sides then go. Between two of its lines
        // the point is known without them.
        let may_lose_sides = self.is_hover || self.is_control(self.enclosure);
        let is_pale_outline = |(column, row): (u32, u32)| {
            let step = self.then.gray.steps(column.min(self.then.gray.area().width - 1), y)[0];
            may_lose_sides && row == y && step.unsigned_abs() < STRONG.into()
        };
        let crossings = crossings.into_iter().zip(has_side);
        let crossings = crossings.filter(|&(at, has_side)| has_side && !is_pale_outline(at));
        crossings.map(|((x, y), _)| Area::at(x, y)).all(|crossing| {
            let (across, down) = crossing.gap(self.point);
            let mut around = crossing
                .grown(2 * self.scale, 2 * self.scale)
                .within(self.now.gray.area())
                .pixels();
            let is_step = |(x, y)| {
                self.now.gray.steps(x, y).iter().any(|it| it.unsigned_abs() >= FAINT.into())
            };
            across + down > TALLEST_CONTROL * self.scale || around.any(is_step)
        })
    }

    /// Whether the background at the point has changed by more than a hover does, outside any row.
    fn is_repainted(&self) -> bool {
        let around = self.point.grown(6 * self.scale, 6 * self.scale).within(self.then.gray.area());
        let rows = around
            .rows()
            .map(|y| [&self.then, &self.now].map(|it| it.gray.row(y, around.columns())));
        let changed: usize = rows.map(|[then, now]| count_steps(then, now, 2 * DIMMING)).sum();
        let is_row =
            self.is_control(self.enclosure) || self.is_control(self.now.enclosure(self.point));
        !is_row && 4 * changed > 3 * (around.width * around.height) as usize
    }

    fn changed(&self, marks: &[Area]) -> Vec<Area> {
        // With room for one more letter on each side, since a longer label is another label.
        let with_margin = |mark: &Area| mark.grown(mark.height.min(12 * self.scale) * 2 / 3, 0);
        let is_heading_of_selection =
            |mark| self.is_in_grid && is_highlighted(&self.then, &self.now, mark, &self.marks);
        let areas = marks.iter().map(|it| (*it, with_margin(it).within(self.then.gray.area())));
        let changed =
            areas.filter(|&(mark, area)| !self.keeps(area) && !is_heading_of_selection(mark));
        changed.map(|(_, area)| area).collect()
    }

    fn keeps(&self, area: Area) -> bool {
        is_unchanged(&self.then, &self.now, area)
    }

    fn is_control(&self, Enclosure { area, has_side: [_, top, _, bottom] }: Enclosure) -> bool {
        top && bottom && area.height <= TALLEST_CONTROL * self.scale
    }

    fn is_typed(&self, mark: Area) -> bool {
        self.edited.iter().any(|&it| self.is_control(it) && mark.centre().overlaps(it.area))
    }
}

/// Whether the point is in a photograph or a video, which has no flat background.
fn is_picture(gray: &Gray, Spot { point, scale, .. }: &Spot) -> bool {
    let around = point.grown(32 * scale, 32 * scale).within(gray.area());
    let is_flat = |&(x, y): &(u32, u32)| gray.steps(x, y)[0] == 0;
    4 * around.pixels().filter(is_flat).count() < (around.width * around.height) as usize
}

/// How many pixels differ by `least` or more.
fn count_steps(one: &[u8], other: &[u8], least: u8) -> usize {
    one.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) >= least).count()
}
