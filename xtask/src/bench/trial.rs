//! One contender's turn at one row: the scenery, and the proof that work was done.

use std::cell::OnceCell;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use controlfreak_core::geometry::Point;
use controlfreak_testkit::fixture::{Command, Event, Look, Pane, Spec, decode_png};
use controlfreak_testkit::ocr::{self, Screen};
use controlfreak_testkit::{Desktop, Fixture, Reply, eventually};
use tempfile::TempDir;

use super::contender::Contender;
use super::player::Player;
use super::samples::Samples;

/// A bare point of the form, on the screen.
pub(super) const SPOT: Point = Point::new(311, 237);

/// How many of a peer's attempts at one row may fail, so that its lead is judged by those that work.
const PEER_FAILURES: usize = 12;

pub(super) struct Trial<'a> {
    pub(super) desktop: &'a Desktop,
    pub(super) contender: Contender,
    pub(super) pictures: &'a Pictures,
    pub(super) budget: Duration,
    /// Added to the contender's environment.
    pub(super) variables: &'a [(&'a str, &'a str)],
}

/// Mock desktops full of text, drawn when they are first needed.
pub(super) struct Pictures {
    folder: TempDir,
    screens: OnceCell<Vec<Screen>>,
}

/// A small form in front of a mock desktop, and a server aimed at the form.
pub(super) struct Scene<'a> {
    pub(super) player: Player,
    pub(super) form: Fixture<'a>,
    _backdrop: Fixture<'a>,
}

impl Pictures {
    pub(super) fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir()?, screens: OnceCell::new() })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// One to warm up on, and three more.
    pub(super) fn screens(&self) -> Result<&[Screen]> {
        if let Some(screens) = self.screens.get() {
            return Ok(screens);
        }
        let screens = ocr::generated(7, 4, self.folder())?;
        Ok(self.screens.get_or_init(|| screens))
    }
}

impl<'a> Trial<'a> {
    pub(super) fn player(&self) -> Result<Player> {
        let mut command = self.contender.command(self.desktop)?;
        Player::start(self.contender, command.envs(self.variables.iter().copied()))
    }

    pub(super) fn time(&self, run: impl FnMut(usize) -> Result<Duration>) -> Result<Samples> {
        let forgiven = if self.contender == Contender::ControlFreak { 0 } else { PEER_FAILURES };
        Samples::timed(self.budget, forgiven, run)
    }

    pub(super) fn scene(&self) -> Result<Scene<'a>> {
        let backdrop = self.backdrop();
        self.show(&backdrop, &self.pictures.screens()?[0].picture)?;
        let form = self.desktop.fixture();
        let mut player = self.player()?;
        player.aim_at(&Pane::Main.spec().title)?;
        Ok(Scene { player, form, _backdrop: backdrop })
    }

    /// A blank window that fills the primary display.
    pub(super) fn backdrop(&self) -> Fixture<'a> {
        let backdrop = self.desktop.bare_fixture();
        let (title, bounds) = ("Backdrop".into(), self.desktop.displays()[0]);
        let spec = Spec { title, bounds, has_frame: false, has_field: false, is_topmost: false };
        backdrop.open_as(Pane::Main, spec);
        backdrop
    }

    /// Paints `picture` on a backdrop, and waits until it has reached the screen.
    pub(super) fn show(&self, backdrop: &Fixture<'_>, picture: &Path) -> Result<()> {
        let frame = decode_png(&std::fs::read(picture)?)?;
        backdrop.tell(Command::Paint(Look::Picture(self.desktop.path(picture))));
        let display = self.desktop.displays()[0];
        let y = frame.height().min(display.height) - 1;
        let corner = Point::new(0, y.cast_signed()).offset_by(display.origin());
        let is_shown = || Some(self.desktop.console().pixel(corner)) == frame.pixel(0, y);
        eventually("the picture is on the screen", is_shown);
        Ok(())
    }
}

impl Scene<'_> {
    /// Runs `act`, and confirms that the form then gets an event that `is_proof`.
    pub(super) fn confirmed(
        &self,
        is_proof: impl Fn(&Event) -> bool,
        act: impl FnOnce(&Player) -> Result<Reply>,
    ) -> Result<Reply> {
        let earlier = self.form.reported(Pane::Main).len();
        let reply = act(&self.player)?;
        let has_arrived = || self.form.reported(Pane::Main)[earlier..].iter().any(&is_proof);
        confirm("the input", has_arrived)?;
        Ok(reply)
    }
}

pub(super) fn is_click(event: &Event) -> bool {
    matches!(event, Event::ButtonUp(..))
}

/// Waits, with a finer step than tests need, until `what` has reached the application.
pub(super) fn confirm(what: &str, mut has_arrived: impl FnMut() -> bool) -> Result<()> {
    let started = Instant::now();
    while !has_arrived() {
        ensure!(started.elapsed() < Duration::from_secs(10), "{what} did not arrive");
        thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}

/// The time of a reply whose image is not blank: a blank one would compress to nearly nothing.
pub(super) fn with_image(reply: &Reply, least_bytes: usize) -> Result<Duration> {
    let bytes = reply.image_file().with_context(|| format!("no image in {reply:?}"))?.len();
    ensure!(bytes >= least_bytes, "an image of {bytes} bytes cannot show the screen");
    Ok(reply.elapsed)
}

/// The time of a reply that mentions `text`.
pub(super) fn with_text(reply: &Reply, text: &str) -> Result<Duration> {
    ensure!(reply.message.to_string().contains(text), "{text:?} is not in {reply:?}");
    Ok(reply.elapsed)
}
