//! The helper process that starts a private desktop and shuts it down.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::{process, thread};

use parking_lot::Mutex;

use super::protocol::{Response, read_line};
use super::shutdown::shut_down;
use super::startup::{self, START_TIMEOUT, Services};

pub(crate) fn run_supervisor() -> ! {
    let folder = tempfile::Builder::new()
        .prefix("controlfreak-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir();
    match folder {
        Ok(folder) => supervise(folder.path()),
        Err(cause) => report(&Err(cause.to_string())),
    }
    process::exit(0)
}

fn supervise(folder: &Path) {
    let Ok(Ok(request)) = read_line(io::stdin()).map(|line| serde_json::from_str(&line)) else {
        return;
    };
    let ((started, start), (closed, close)) = (mpsc::channel(), mpsc::channel());
    let (folder, failed) = (folder.to_owned(), closed.clone());
    let services = Arc::<Mutex<Services>>::default();
    let noted = services.clone();
    // On another thread, so that this one also notices a server that dies during the start.
    thread::spawn(move || {
        let environment = startup::start(&request, &folder, &noted);
        drop(started.send(environment.map_err(|cause| cause.to_string())));
        // The programs end with the thread that started them.
        loop {
            thread::park();
        }
    });
    thread::spawn(move || {
        let response = start
            .recv_timeout(START_TIMEOUT)
            .unwrap_or_else(|_| Err("it took over 30 seconds".into()));
        report(&response);
        if response.is_err() {
            failed.send(()).ok();
        }
    });
    thread::spawn(move || {
        drop(io::copy(&mut io::stdin(), &mut io::sink()));
        closed.send(()).ok();
    });
    close.recv().ok();
    let services = *services.lock();
    shut_down(services);
}

fn report(response: &Response) {
    // A server that cannot read it has closed the pipe, which ends the desktop.
    drop(serde_json::to_string(response).map(|line| writeln!(io::stdout(), "{line}")));
}
