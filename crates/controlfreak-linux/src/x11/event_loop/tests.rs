use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};

use rustix::process::{Pid, Signal, kill_process};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};

use super::*;
use crate::x11::Command as _;

const WAIT_LIMIT: Duration = Duration::from_secs(30);

struct Server(Child, String);

/// Tells what happens to it, and ends its first event with `first`.
struct Witness {
    news: Sender<&'static str>,
    first: Option<fn() -> Result<()>>,
}

impl Server {
    fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "64x64x24"]);
        let child = xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self(child, ":".into());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut server.1).unwrap();
        server
    }

    fn link(&self) -> Link {
        Link::open_display(Some(self.1.trim()), Some(&[])).unwrap()
    }

    /// A loop that hears of every new window.
    fn watch(&self, first: fn() -> Result<()>) -> (EventLoop<Witness>, Receiver<&'static str>) {
        let (link, (news, heard)) = (self.link(), channel());
        let options = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        link.change_window_attributes(link.root, &options).confirm().unwrap();
        (EventLoop::start("test", link, Witness { news, first: Some(first) }).unwrap(), heard)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
        self.0.wait().unwrap();
    }
}

impl Handler for Witness {
    fn handle(&mut self, _: &Link, _: Event) -> Result<()> {
        self.news.send("event").ok();
        self.first.take().map_or(Ok(()), |first| first())
    }

    fn follow_up(&mut self, _: &Link) -> Result<Option<Duration>> {
        Ok(None)
    }

    fn recover(&mut self, _: &Link) -> Result<()> {
        self.news.send("recovered").ok();
        Ok(())
    }

    fn close(&mut self) {
        self.news.send("closed").ok();
    }
}

#[test]
fn a_handler_that_fails_or_panics_starts_afresh_and_hears_the_next_event() {
    let server = Server::start();
    let application = server.link();
    let failures: [fn() -> Result<()>; 2] =
        [|| Err(Error::platform("Watching", "it fails")), || panic!("it panics")];
    for failure in failures {
        let (_running, heard) = server.watch(failure);
        for expected in [&["event"][..], &["recovered", "event"]] {
            application.create_hidden_window().unwrap();
            for &news in expected {
                assert_eq!(heard.recv_timeout(WAIT_LIMIT), Ok(news));
            }
        }
    }
}

/// A connection to the desktop that fails halfway drops its watcher, and is tried again.
#[test]
fn the_end_of_the_server_is_news_but_dropping_the_loop_is_not() {
    let server = Server::start();
    let [(dropped, silence), (_kept, heard)] = [(); 2].map(|()| server.watch(|| Ok(())));
    drop(dropped);
    assert_eq!(silence.recv_timeout(WAIT_LIMIT), Err(RecvTimeoutError::Disconnected));
    drop(server);
    assert_eq!(heard.recv_timeout(WAIT_LIMIT), Ok("closed"));
}
