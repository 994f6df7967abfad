//! Threads with a message loop, for what Windows ties to a thread: windows, hooks and COM objects.

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, Result};
use windows::Win32::Foundation::{HANDLE, WAIT_FAILED};
use windows::Win32::System::Threading::{CreateEventW, INFINITE, SetEvent};
use windows::Win32::UI::WindowsAndMessaging::{
    DispatchMessageW, MSG, MWMO_INPUTAVAILABLE, MsgWaitForMultipleObjectsEx, PM_REMOVE,
    PeekMessageW, QS_ALLINPUT,
};

use crate::sys::{failed, last_error, milliseconds};

/// How long a caller waits for a pump's thread.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

/// The state that lives on a pump's thread.
pub(crate) trait PumpState: 'static {
    /// Runs whenever the thread has woken, and says how soon it must run again.
    fn tick(&mut self) -> Option<Duration> {
        None
    }
}

type Job<R> = Box<dyn FnOnce(&mut R) + Send>;

/// A thread that dispatches messages and runs jobs on its state. It ends when this is dropped.
///
/// A job runs only after every message and event that was queued before it has been dispatched.
pub(crate) struct Pump<R> {
    name: &'static str,
    jobs: mpsc::Sender<Option<Job<R>>>,
    wake: Wake,
}

impl<R: PumpState> Pump<R> {
    /// Starts the thread, and makes its state there.
    pub(crate) fn start(
        name: &'static str,
        make: impl FnOnce() -> Result<R> + Send + 'static,
    ) -> Result<Self> {
        let wake = Wake::new()?;
        let (jobs, queue) = mpsc::channel();
        let (report, started) = mpsc::sync_channel(1);
        let pump = Self { name, jobs, wake: wake.clone() };
        thread::Builder::new()
            .name(name.to_owned())
            .spawn(move || match make() {
                Ok(state) => {
                    _ = report.send(Ok(()));
                    run(state, &queue, &wake);
                }
                Err(error) => _ = report.send(Err(error)),
            })
            .map_err(|cause| Error::platform(name, cause))?;
        pump.answer(&started)??;
        Ok(pump)
    }

    /// Runs `job` on the thread, without waiting.
    pub(crate) fn post(&self, job: impl FnOnce(&mut R) + Send + 'static) {
        self.enqueue(Some(Box::new(job)));
    }

    /// Runs `job` on the thread. Fails if the thread has ended or is stuck.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut R) -> T + Send + 'static,
    ) -> Result<T> {
        let (report, outcome) = mpsc::sync_channel(1);
        self.post(move |state| _ = report.send(job(state)));
        self.answer(&outcome)
    }

    fn answer<T>(&self, outcome: &mpsc::Receiver<T>) -> Result<T> {
        outcome
            .recv_timeout(ANSWER_TIMEOUT)
            .map_err(|_| Error::platform(self.name, "its thread does not answer"))
    }
}

impl<R> Pump<R> {
    /// `None` ends the thread.
    fn enqueue(&self, job: Option<Job<R>>) {
        _ = self.jobs.send(job);
        self.wake.raise();
    }
}

impl<R> Drop for Pump<R> {
    fn drop(&mut self) {
        self.enqueue(None);
    }
}

fn run<R: PumpState>(mut state: R, queue: &mpsc::Receiver<Option<Job<R>>>, wake: &Wake) {
    while wake.wait(state.tick()).is_ok() {
        // Collect the jobs before dispatching, so that each runs after the messages that came
        // before it.
        let jobs: Vec<_> = queue.try_iter().collect();
        dispatch_messages();
        for job in jobs {
            let Some(job) = job else { return };
            job(&mut state);
        }
    }
}

/// Lets another thread end the current wait for messages or, if there is none, the next one.
#[derive(Clone)]
pub(crate) struct Wake(Arc<OwnedHandle>);

impl Wake {
    pub(crate) fn new() -> Result<Self> {
        // SAFETY: the event is new, so nothing else owns its handle.
        unsafe {
            let event = CreateEventW(None, false, false, None).map_err(failed("CreateEvent"))?;
            Ok(Self(Arc::new(OwnedHandle::from_raw_handle(event.0))))
        }
    }

    pub(crate) fn raise(&self) {
        // SAFETY: `self` keeps the event open.
        _ = unsafe { SetEvent(HANDLE(self.0.as_raw_handle())) };
    }

    /// Blocks until this is raised, the thread has a message, or `timeout` is over.
    pub(crate) fn wait(&self, timeout: Option<Duration>) -> Result<()> {
        let event = [HANDLE(self.0.as_raw_handle())];
        let timeout = timeout.map_or(INFINITE, milliseconds);
        // SAFETY: `self` keeps the event open.
        let woken = unsafe {
            MsgWaitForMultipleObjectsEx(Some(&event), timeout, QS_ALLINPUT, MWMO_INPUTAVAILABLE)
        };
        if woken == WAIT_FAILED { Err(last_error("Waiting for messages")) } else { Ok(()) }
    }
}

/// Empties this thread's queue. Hooks and event callbacks run in here.
pub(crate) fn dispatch_messages() {
    let mut message = MSG::default();
    // SAFETY: `message` outlives both calls.
    unsafe {
        while PeekMessageW(&raw mut message, None, 0, 0, PM_REMOVE).as_bool() {
            DispatchMessageW(&raw const message);
        }
    }
}
