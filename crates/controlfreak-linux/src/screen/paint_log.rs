//! Following which parts of each frame have been painted.
//!
//! When a frame is mapped or resized, the X server gives it a new pixmap and fills that from the
//! screen. So a part counts as the window's own only once the Damage extension has reported drawing
//! there. Moving and raising keep the pixmap.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use controlfreak_core::Result;
use controlfreak_core::geometry::Rect;
use x11rb::cookie::VoidCookie;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{self, ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, EventMask, MapState, Window, WindowClass,
};

use crate::x11::{self, Command, Handler, Link, Query};

#[derive(Default)]
pub(super) struct PaintLog {
    /// The mapped children of the root.
    frames: HashMap<Window, Painting>,
    generations: u64,
}

/// How far one pixmap has been painted.
pub(super) struct Painting {
    /// Differs for each pixmap.
    pub(super) generation: u64,
    /// Measured from the frame's corner, inside its border.
    pub(super) unpainted: Vec<Rect>,
    pub(super) last_drawn: Instant,
    inside: Rect,
    /// `None` once all is painted, so that an application which draws without pause costs nothing.
    damage: Option<Damage>,
    /// The server also reports damage when nothing is painted: for a new `Damage`, and for a move.
    /// Those reports carry these sequence numbers, and later ones do not.
    false_reports: [u16; 2],
}

impl PaintLog {
    pub(super) fn new(link: &Link) -> Result<Self> {
        let mut log = Self::default();
        log.recover(link).map(|()| log)
    }

    pub(super) fn get(&self, frame: Window) -> Option<&Painting> {
        self.frames.get(&frame)
    }

    /// Counts `part` of that pixmap as painted.
    pub(super) fn mark_painted(&mut self, frame: Window, generation: u64, part: Rect) {
        if let Some(painting) = self.frames.get_mut(&frame).filter(|it| it.generation == generation)
        {
            painting.remove(part);
        }
    }

    /// Takes all of `frame` for unpainted.
    fn restart(&mut self, link: &Link, frame: Window) -> Result<()> {
        self.forget(link, frame)?;
        follow_children(link, frame)?;
        let (attributes, geometry) = (link.get_window_attributes(frame), link.get_geometry(frame));
        let is_drawn = attributes.answer_if_any()?.is_some_and(|it| {
            it.map_state == MapState::VIEWABLE && it.class == WindowClass::INPUT_OUTPUT
        });
        let Some(geometry) = geometry.answer_if_any()?.filter(|_| is_drawn) else { return Ok(()) };
        let inside = Rect::new(0, 0, geometry.width.into(), geometry.height.into());

        let damage = link.new_id()?;
        let created = link.damage_create(damage, frame, ReportLevel::RAW_RECTANGLES);
        let sequence = created.as_ref().map_or(0, VoidCookie::sequence_number);
        #[expect(clippy::cast_possible_truncation, reason = "events carry the low 16 bits")]
        let false_reports = [sequence as u16; 2];
        created.queue()?;
        link.no_operation().queue()?;

        self.generations += 1;
        let painting = Painting {
            generation: self.generations,
            unpainted: vec![inside],
            last_drawn: Instant::now(),
            inside,
            damage: Some(damage),
            false_reports,
        };
        self.frames.insert(frame, painting);
        Ok(())
    }

    fn forget(&mut self, link: &Link, frame: Window) -> Result<()> {
        let damage = self.frames.remove(&frame).and_then(|painting| painting.damage);
        damage.map_or(Ok(()), |damage| link.damage_destroy(damage).queue())
    }

    fn note_damage(&mut self, link: &Link, report: &damage::NotifyEvent) -> Result<()> {
        let painting = self.frames.get_mut(&report.drawable);
        let Some(painting) = painting.filter(|it| it.damage == Some(report.damage)) else {
            return Ok(());
        };
        let area = x11::rect(report.area);
        // Painting a border is reported as one rectangle around the whole window.
        if painting.inside.encloses(area) && !painting.false_reports.contains(&report.sequence) {
            painting.remove(area);
            painting.last_drawn = Instant::now();
        }
        let finished = painting.damage.take_if(|_| painting.unpainted.is_empty());
        finished.map_or(Ok(()), |damage| link.damage_destroy(damage).queue())
    }

    fn note_move(&mut self, link: &Link, frame: Window, sequence: u16) -> Result<()> {
        let Some(painting) = self.frames.get_mut(&frame) else { return Ok(()) };
        painting.false_reports[1] = sequence;
        link.no_operation().queue()
    }
}

impl Painting {
    fn remove(&mut self, painted: Rect) {
        if self.unpainted.iter().any(|part| part.intersection(painted).is_some()) {
            self.unpainted = self.unpainted.iter().flat_map(|part| part.minus(painted)).collect();
        }
    }
}

impl Handler for PaintLog {
    fn handle(&mut self, link: &Link, event: Event) -> Result<()> {
        match event {
            Event::DamageNotify(report) => self.note_damage(link, &report),
            Event::MapNotify(shown) if shown.event == link.root => self.restart(link, shown.window),
            Event::UnmapNotify(hidden) if hidden.event == link.root => {
                self.forget(link, hidden.window)
            }
            // A window that has left a frame may have left its pixels there.
            Event::UnmapNotify(hidden) if self.frames.contains_key(&hidden.event) => {
                self.restart(link, hidden.event)
            }
            Event::ConfigureNotify(changed) if changed.event == link.root => {
                let inside = Rect::new(0, 0, changed.width.into(), changed.height.into());
                if self.get(changed.window).is_some_and(|painting| painting.inside != inside) {
                    self.restart(link, changed.window)
                } else {
                    self.note_move(link, changed.window, changed.sequence)
                }
            }
            Event::ConfigureNotify(child) => self.note_move(link, child.event, child.sequence),
            _ => Ok(()),
        }
    }

    fn follow_up(&mut self, _: &Link) -> Result<Option<Duration>> {
        Ok(None)
    }

    fn recover(&mut self, link: &Link) -> Result<()> {
        follow_children(link, link.root)?;
        let frames = link.query_tree(link.root).answer()?.children;
        frames.into_iter().try_for_each(|frame| self.restart(link, frame))
    }
}

fn follow_children(link: &Link, parent: Window) -> Result<()> {
    let options = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    link.change_window_attributes(parent, &options).queue()
}
