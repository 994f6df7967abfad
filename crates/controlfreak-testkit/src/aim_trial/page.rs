//! What the panel shows in the trial: a scrolling list of files, a keypad and a form.

use controlfreak_core::geometry::{Point, Rect};
use fastrand::Rng;

use crate::panel::{Control, Kind, Scene};

pub(super) const ROW_HEIGHT: i32 = 30;
pub(super) const PANE: Rect = Rect::new(40, 70, 280, 210);
pub(super) const KEY_PITCH: Point = Point::new(50, 34);
pub(super) const BUTTON_PITCH: i32 = 140;

/// Some differ in one character.
const FILES: [&str; 12] = [
    "a.txt",
    "b.txt",
    "report-3.pdf",
    "report-8.pdf",
    "budget.xlsx",
    "holiday.jpg",
    "notes.md",
    "thesis.docx",
    "backup.zip",
    "contract.pdf",
    "music.ogg",
    "address.csv",
];
const KEYS: [&str; 12] = ["7", "8", "9", "4", "5", "6", "1", "2", "3", "0", "+", "="];
const BUTTONS: [&str; 3] = ["Keep account", "Delete account", "Save draft"];

/// A scene, and what a click on each control means to the application.
#[derive(Clone)]
pub(super) struct Page {
    pub(super) scene: Scene,
}

impl Page {
    /// The `heading` shows when an element tree has caught up with the page.
    pub(super) fn new(heading: &str, random: &mut Rng) -> Self {
        let mut page = Self { scene: Scene::default() };
        page.add("heading", None, Kind::Label, heading, Rect::new(20, 4, 240, 22));
        page.add_files(random);
        page.add("display", None, Kind::Label, "0", Rect::new(380, 70, 148, 26));
        for (index, key) in (0..).zip(KEYS) {
            let (left, top) = (380 + index % 3 * KEY_PITCH.x, 100 + index / 3 * KEY_PITCH.y);
            page.add(&format!("key{index}"), None, Kind::Button, key, Rect::new(left, top, 48, 32));
        }
        page.add("caption", None, Kind::Label, "Name", Rect::new(40, 298, 56, 22));
        page.add("field", None, Kind::Field, "", Rect::new(100, 295, 220, 28));
        for (index, text) in (0..).zip(BUTTONS) {
            let bounds = Rect::new(40 + index * BUTTON_PITCH, 335, 130, 30);
            page.add(&format!("form{index}"), None, Kind::Button, text, bounds);
        }
        page
    }

    /// Rows are containers on some pages, and on others their parts are all siblings.
    fn add_files(&mut self, random: &mut Rng) {
        self.add("pane", None, Kind::Pane, "", PANE);
        self.get_mut("pane").scroll = random.i32(0..=3 * ROW_HEIGHT);
        let (mut files, has_groups) = (FILES, random.bool());
        random.shuffle(&mut files);
        for (index, file) in (0..).zip(files) {
            let (mut parent, mut top) = ("pane".to_owned(), index * ROW_HEIGHT);
            if has_groups {
                let (row, height) = (format!("row{index}"), ROW_HEIGHT.unsigned_abs());
                self.add(&row, Some(&parent), Kind::Group, "", Rect::new(0, top, 256, height));
                (parent, top) = (row, 0);
            }
            let [name, delete] = ["name", "delete"].map(|it| format!("{it}{index}-{parent}"));
            self.add(&name, Some(&parent), Kind::Label, file, Rect::new(6, top + 4, 160, 22));
            let bounds = Rect::new(176, top + 2, 76, 26);
            self.add(&delete, Some(&parent), Kind::Button, "Delete", bounds);
        }
    }

    pub(super) fn add(&mut self, id: &str, parent: Option<&str>, kind: Kind, text: &str, at: Rect) {
        let (id, parent, text) = (id.into(), parent.map(Into::into), text.into());
        self.scene.controls.push(Control { id, parent, kind, text, bounds: at, scroll: 0 });
    }

    pub(super) fn get(&self, id: &str) -> &Control {
        self.scene.controls.iter().find(|it| it.id == id).expect("a control")
    }

    pub(super) fn get_mut(&mut self, id: &str) -> &mut Control {
        self.scene.controls.iter_mut().find(|it| it.id == id).expect("a control")
    }

    /// The controls whose ids start so.
    pub(super) fn family(&self, prefix: &str) -> Vec<String> {
        let ids = self.scene.controls.iter().map(|it| it.id.clone());
        ids.filter(|id| id.starts_with(prefix)).collect()
    }

    /// Where a control is in the window.
    pub(super) fn bounds(&self, id: &str) -> Rect {
        let control = self.get(id);
        control.parent.as_ref().map_or(control.bounds, |parent| {
            let scrolled = Point::new(0, -self.get(parent).scroll);
            control.bounds.offset_by(self.bounds(parent).origin()).offset_by(scrolled)
        })
    }

    pub(super) fn is_in_full_view(&self, id: &str) -> bool {
        let bounds = self.bounds(id);
        self.get(id).parent.is_none()
            || (bounds.top >= PANE.top && bounds.bottom() <= PANE.bottom())
    }

    /// The file that a Delete button is for.
    pub(super) fn file_of(&self, id: &str) -> Option<&str> {
        Some(&self.get(&format!("name{}", id.strip_prefix("delete")?)).text)
    }

    /// What the application would do about a click on a control.
    pub(super) fn meaning(&self, id: &str) -> String {
        let Control { kind, text, .. } = self.get(id);
        match (kind, self.file_of(id)) {
            (_, Some(file)) => format!("\"{text}\" for {file}"),
            (Kind::Button | Kind::Label, None) => format!("\"{text}\""),
            _ => format!("the {kind:?}"),
        }
    }
}
