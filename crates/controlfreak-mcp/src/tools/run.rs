//! The ways in which a tool can run. Each is generic over its typed input and output, so that the
//! schemas cannot drift from the code.

use std::sync::{Arc, OnceLock};

use controlfreak_core::engine::{Call, Engine};
use controlfreak_core::report::{ActionKind, ActionReport, Pictured};
use controlfreak_core::request::ActionRequest;
use controlfreak_core::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::host::Host;
use crate::limits::UNREAD_BEFORE_OBSERVERS_WAIT;
use crate::params::NoParams;
use crate::reply::{ActionResult, Failure, Reply};
use crate::schema::{self, Object};

/// The callback that receives a call's result. Any thread may call it.
pub(crate) type Done<T> = Box<dyn FnOnce(T) + Send>;

/// How a tool runs, with its input and output types erased.
pub(crate) trait Run: Sync {
    /// The exact schema of the arguments.
    fn input(&self) -> Value;

    /// The exact schema of a result.
    fn output(&self) -> Value;

    /// The schema to publish, which failures satisfy too.
    fn published_output(&self) -> Arc<Object> {
        schema::for_output(&[&self.output(), &schema::written_by::<Failure>()]).into()
    }

    /// Starts a call whose arguments conform to [`Run::input`]. Never blocks.
    fn start(
        &self,
        host: &Arc<Host>,
        arguments: Value,
        call: Call,
        done: Done<Reply>,
    ) -> Result<()>;

    fn may_return_image(&self) -> bool {
        false
    }

    /// Whether a call may wait behind others, and so counts towards the limit on pending calls.
    fn may_queue(&self) -> bool {
        true
    }

    /// The reply to a call that was not started.
    fn refused(&self, error: Error) -> Reply {
        Reply::failure(error)
    }

    /// The reply to a call that was started, but timed out or panicked.
    fn lost(&self, error: Error) -> Reply {
        Reply::failure(error)
    }
}

/// Answers without queueing, however busy the server is.
pub(super) struct Immediate<Out>(pub(super) fn(&Host) -> Out);

/// Looks at the desktop, on a thread of the pool.
pub(super) struct Observer<In, Out> {
    look: fn(&Engine, In, &Call) -> Result<Out>,
    reply: fn(Result<Out>) -> Reply,
    has_image: bool,
}

/// An observer that returns only JSON.
pub(super) const fn observe<In, Out: Serialize>(
    look: fn(&Engine, In, &Call) -> Result<Out>,
) -> Observer<In, Out> {
    Observer { look, reply: Reply::plain, has_image: false }
}

/// An observer that returns an image too.
pub(super) const fn observe_with_image<In, Out: Serialize + Pictured>(
    look: fn(&Engine, In, &Call) -> Result<Out>,
) -> Observer<In, Out> {
    Observer { look, reply: Reply::with_image, has_image: true }
}

/// Runs in order with the actions, but is not one.
pub(super) struct Queued<In, Out>(pub(super) fn(&Engine, In, Call, Done<Result<Out>>));

/// Changes the desktop, in order of arrival, and always answers with an [`ActionReport`].
pub(super) struct Act<In>(pub(super) ActionKind, pub(super) fn(In) -> Result<ActionRequest>);

impl<Out: Serialize + JsonSchema> Run for Immediate<Out> {
    fn input(&self) -> Value {
        schema::accepted_by::<NoParams>()
    }

    fn output(&self) -> Value {
        schema::written_by::<Out>()
    }

    fn start(&self, host: &Arc<Host>, _: Value, _: Call, done: Done<Reply>) -> Result<()> {
        done(Reply::plain(Ok(self.0(host))));
        Ok(())
    }

    fn may_queue(&self) -> bool {
        false
    }
}

impl<In: Arguments, Out: Serialize + JsonSchema + 'static> Run for Observer<In, Out> {
    fn input(&self) -> Value {
        schema::accepted_by::<In>()
    }

    fn output(&self) -> Value {
        schema::written_by::<Out>()
    }

    fn start(&self, host: &Arc<Host>, given: Value, call: Call, done: Done<Reply>) -> Result<()> {
        let (host, given) = (Arc::clone(host), schema::parse(given)?);
        let Self { look, reply, .. } = *self;
        tokio::task::spawn_blocking(move || {
            host.outbox.wait_for_fewer_than(UNREAD_BEFORE_OBSERVERS_WAIT);
            done(reply(look(&host.engine, given, &call)));
        });
        Ok(())
    }

    fn may_return_image(&self) -> bool {
        self.has_image
    }
}

impl<In: Arguments, Out: Serialize + JsonSchema> Run for Queued<In, Out> {
    fn input(&self) -> Value {
        schema::accepted_by::<In>()
    }

    fn output(&self) -> Value {
        schema::written_by::<Out>()
    }

    fn start(&self, host: &Arc<Host>, given: Value, call: Call, done: Done<Reply>) -> Result<()> {
        let done = Box::new(|result| done(Reply::plain(result)));
        self.0(&host.engine, schema::parse(given)?, call, done);
        Ok(())
    }
}

impl<In: Arguments> Run for Act<In> {
    fn input(&self) -> Value {
        schema::accepted_by::<In>()
    }

    fn output(&self) -> Value {
        schema::written_by::<ActionResult<'_>>()
    }

    fn published_output(&self) -> Arc<Object> {
        // The largest schema by far, and the same for every action.
        static SHARED: OnceLock<Arc<Object>> = OnceLock::new();
        Arc::clone(SHARED.get_or_init(|| schema::for_output(&[&self.output()]).into()))
    }

    fn start(&self, host: &Arc<Host>, given: Value, call: Call, done: Done<Reply>) -> Result<()> {
        let request = self.1(schema::parse(given)?)?;
        host.engine.act(request, call, |report| done(Reply::action(report)));
        Ok(())
    }

    fn may_return_image(&self) -> bool {
        true
    }

    fn refused(&self, error: Error) -> Reply {
        Reply::action(ActionReport::refused(self.0, error))
    }

    fn lost(&self, error: Error) -> Reply {
        Reply::lost_action(self.0, error)
    }
}

trait Arguments: DeserializeOwned + JsonSchema + Send + 'static {}

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Arguments for T {}
