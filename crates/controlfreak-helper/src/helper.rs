//! The server's side of a helper that answers requests.

use std::fs::File;
use std::marker::PhantomData;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use std::{io, mem};

use controlfreak_core::{Error, ErrorCode};
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::launcher::{self, Launcher};
use crate::process::{ExitHook, Process};
use crate::role::Role;
use crate::wire::{self, Reply, ToHelper};

const CANCELLATION_POLL: Duration = Duration::from_millis(10);
/// How long a cancelled helper has to answer before it is killed.
const CANCELLATION_GRACE: Duration = Duration::from_millis(250);

/// Why a call has no response.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CallError {
    /// The helper answered with this error.
    #[error(transparent)]
    Failed(Error),
    /// The request surely never reached a helper.
    #[error("the helper was not reached: {0}")]
    NotSent(String),
    /// The helper was killed at the deadline, and may have done any part of the work.
    #[error("the helper did not answer in time")]
    TimedOut,
    /// The helper was killed after a cancellation, and may have done any part of the work.
    #[error("the helper was stopped")]
    Cancelled,
    /// The helper ended, and may have done any part of the work.
    #[error("the helper ended unexpectedly")]
    Died,
}

impl From<CallError> for Error {
    fn from(error: CallError) -> Self {
        match error {
            CallError::Failed(error) => error,
            CallError::Cancelled => {
                Self::new(ErrorCode::RequestCancelled, "The request was cancelled.")
            }
            other => Self::platform("A call to a helper process", other),
        }
    }
}

/// A helper that runs [`serve`](crate::serve). It starts on first use, takes one request at a time,
/// is replaced when it dies or hangs, and is killed when this is dropped.
///
/// Messages are postcard, so their types must not skip, flatten or untag anything.
pub struct Helper<Request, Response> {
    launcher: Arc<dyn Launcher>,
    role: Role,
    stderr: Option<Arc<File>>,
    on_exit: Option<ExitHook>,
    process: Mutex<Option<Process<Reply<Response>>>>,
    history: Mutex<History>,
    request: PhantomData<fn(Request)>,
}

#[derive(Default)]
struct History {
    /// Whether the next start replaces a helper that died or hung.
    next_is_restart: bool,
    restart_count: u32,
    contained: Option<bool>,
}

impl<Request: Serialize, Response: DeserializeOwned + Send + 'static> Helper<Request, Response> {
    /// Starts nothing yet.
    pub fn new(launcher: Arc<dyn Launcher>, role: Role) -> Self {
        Self {
            launcher,
            role,
            stderr: None,
            on_exit: None,
            process: Mutex::new(None),
            history: Mutex::default(),
            request: PhantomData,
        }
    }

    pub(crate) fn watched(self, stderr: Option<Arc<File>>, on_exit: ExitHook) -> Self {
        Self { stderr, on_exit: Some(on_exit), ..self }
    }

    /// Has the helper answer `request` within `timeout`, which includes starting it and waiting for
    /// earlier calls. Once `cancelled` turns true, the helper is told so and has a moment to answer.
    pub fn call(
        &self,
        request: &Request,
        timeout: Duration,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Response, CallError> {
        let not_sent = |error: io::Error| CallError::NotSent(error.to_string());
        let deadline = Instant::now() + timeout;
        let packet = wire::pack(&ToHelper::Run(request)).map_err(not_sent)?;
        let mut slot = self.await_turn(deadline, cancelled)?;
        let process = match slot.take().filter(Process::is_running) {
            Some(process) => process,
            None => self.start().map_err(not_sent)?,
        };
        // Starting takes time, in which the caller may have been stopped.
        if cancelled() {
            *slot = Some(process);
            return Err(CallError::NotSent("the request was cancelled".into()));
        }
        process.send(packet);
        let reply = await_reply(&process, deadline, cancelled)?;
        *slot = Some(process);
        reply.map_err(|error| CallError::Failed(error.into()))
    }

    /// Ends the helper once it is idle, so that the next call gets a fresh one.
    pub fn retire(&self) {
        let mut slot = self.process.lock();
        if slot.take().is_some() {
            self.history.lock().next_is_restart = false;
        }
    }

    /// How often a helper that died or hung has been replaced. Never waits for a call.
    pub fn restart_count(&self) -> u32 {
        self.history.lock().restart_count
    }

    /// Whether the system will end the latest helper with this process. Never waits for a call.
    pub fn contained(&self) -> Option<bool> {
        self.history.lock().contained
    }

    fn await_turn(
        &self,
        deadline: Instant,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<MutexGuard<'_, Option<Process<Reply<Response>>>>, CallError> {
        loop {
            if let Some(slot) = self.process.try_lock_for(CANCELLATION_POLL) {
                return Ok(slot);
            }
            if cancelled() || Instant::now() >= deadline {
                return Err(CallError::NotSent("it is busy with an earlier request".into()));
            }
        }
    }

    fn start(&self) -> io::Result<Process<Reply<Response>>> {
        let stderr = self.stderr.as_ref().and_then(|log| log.try_clone().ok());
        let stderr = stderr.map_or_else(Stdio::null, Stdio::from);
        let command = launcher::command(&*self.launcher, self.role, stderr)?;
        let process = Process::start(self.launcher.clone(), command, self.on_exit.clone())?;
        let history = &mut *self.history.lock();
        history.restart_count += u32::from(mem::replace(&mut history.next_is_restart, true));
        history.contained = Some(process.contained);
        Ok(process)
    }
}

fn await_reply<Message: DeserializeOwned + Send + 'static>(
    process: &Process<Message>,
    mut deadline: Instant,
    cancelled: &dyn Fn() -> bool,
) -> Result<Message, CallError> {
    let mut told = false;
    loop {
        match process.receive(CANCELLATION_POLL) {
            Ok(reply) => return Ok(reply),
            Err(RecvTimeoutError::Disconnected) => return Err(CallError::Died),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if Instant::now() >= deadline {
            return Err(if told { CallError::Cancelled } else { CallError::TimedOut });
        }
        if !told && cancelled() {
            told = true;
            deadline = deadline.min(Instant::now() + CANCELLATION_GRACE);
            process.send(wire::pack(&ToHelper::<()>::Cancel).map_err(|_| CallError::Cancelled)?);
        }
    }
}
