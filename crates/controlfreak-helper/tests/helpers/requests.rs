use std::io::Write;
use std::process::{self, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use controlfreak_core::{Error, ErrorCode};
use controlfreak_helper::{CallError, Helper, Launcher, Role, serve};
use controlfreak_pixels::Frame;
use serde::{Deserialize, Serialize};

use crate::stage::{self, Stage, WAIT_LIMIT, until};

crate::tests![
    a_helper_starts_on_first_use_and_is_reused,
    a_whole_display_of_pixels_crosses_intact,
    an_error_crosses_with_its_details,
    a_hung_helper_costs_one_deadline_and_is_replaced,
    a_crash_is_reported_and_the_next_call_works,
    cancellation_reaches_the_handler_and_ends_with_its_request,
    a_helper_that_ignores_cancellation_is_killed,
    a_request_that_waits_its_turn_in_vain_is_not_sent,
    a_missing_executable_means_not_sent,
    a_retired_helper_is_no_restart,
    a_stuck_helper_exits_when_its_pipe_closes,
];

#[derive(Serialize, Deserialize)]
enum Request {
    Hang,
    Echo(Frame),
    Fail,
    Crash,
    AwaitCancellation,
}

#[derive(Debug, Serialize, Deserialize)]
struct Response {
    process_id: u32,
    cancelled: bool,
    frame: Frame,
}

type Subject = Helper<Request, Response>;

fn failure() -> Error {
    Error::new(ErrorCode::TargetNotResponding, "No answer.").with("candidates", ["a", "b"])
}

pub(crate) fn helper() -> ! {
    let _presence = stage::enter();
    serve(|request, cancelled| {
        stage::record("working");
        let frame = match request {
            Request::Hang => stage::hang(),
            Request::Echo(frame) => frame,
            Request::Fail => return Err(failure()),
            Request::Crash => process::exit(3),
            Request::AwaitCancellation => {
                until(cancelled);
                Frame::filled(0, 0, [0; 3])
            }
        };
        Ok(Response { process_id: process::id(), cancelled: cancelled(), frame })
    })
}

fn start() -> (Arc<Stage>, Subject) {
    let stage = Stage::new();
    (stage.clone(), Helper::new(stage, Role::SystemOcr))
}

fn ping(helper: &Subject) -> Response {
    helper.call(&Request::Echo(Frame::filled(1, 1, [0; 3])), WAIT_LIMIT, &|| false).unwrap()
}

fn a_helper_starts_on_first_use_and_is_reused() {
    let (stage, helper) = start();
    assert_eq!(helper.contained(), None);
    assert_eq!(ping(&helper).process_id, ping(&helper).process_id);
    assert_eq!((helper.contained(), helper.restart_count()), (Some(true), 0));
    drop(helper);
    stage.await_no_helper();
}

fn a_whole_display_of_pixels_crosses_intact() {
    let (_stage, helper) = start();
    let frame = Frame::filled(1920, 1080, [b'\n', b'\r', 0x1A]);
    let echo = helper.call(&Request::Echo(frame.clone()), WAIT_LIMIT, &|| false).unwrap().frame;
    assert!(echo.area() == frame.area() && echo.bytes() == frame.bytes());
}

fn an_error_crosses_with_its_details() {
    let (_stage, helper) = start();
    let error = helper.call(&Request::Fail, WAIT_LIMIT, &|| false).unwrap_err();
    assert_eq!(Error::from(error), failure());
    ping(&helper);
    assert_eq!(helper.restart_count(), 0);
}

fn a_hung_helper_costs_one_deadline_and_is_replaced() {
    let (stage, helper) = start();
    ping(&helper);
    let error = helper.call(&Request::Hang, Duration::from_millis(50), &|| false).unwrap_err();
    assert_eq!(error, CallError::TimedOut);
    stage.await_no_helper();
    ping(&helper);
    assert_eq!(helper.restart_count(), 1);
}

fn a_crash_is_reported_and_the_next_call_works() {
    let (_stage, helper) = start();
    assert_eq!(helper.call(&Request::Crash, WAIT_LIMIT, &|| false).unwrap_err(), CallError::Died);
    ping(&helper);
    assert_eq!(helper.restart_count(), 1);
}

fn cancellation_reaches_the_handler_and_ends_with_its_request() {
    let (stage, helper) = start();
    // On a busy machine the helper may miss its moment to answer.
    until(|| {
        let before = stage.count("working");
        let cancelled = || stage.count("working") > before;
        helper.call(&Request::AwaitCancellation, WAIT_LIMIT, &cancelled).is_ok()
    });
    assert!(!ping(&helper).cancelled);
}

fn a_helper_that_ignores_cancellation_is_killed() {
    let (stage, helper) = start();
    let error =
        helper.call(&Request::Hang, WAIT_LIMIT, &|| stage.count("working") > 0).unwrap_err();
    assert_eq!(error, CallError::Cancelled);
    stage.await_no_helper();
}

fn a_request_that_waits_its_turn_in_vain_is_not_sent() {
    let (stage, helper) = start();
    thread::scope(|scope| {
        scope.spawn(|| helper.call(&Request::Hang, WAIT_LIMIT, &|| stage.path("enough").exists()));
        until(|| stage.count("working") == 1);
        let outcome = helper.call(&Request::Crash, Duration::from_millis(30), &|| false);
        assert_eq!(helper.restart_count(), 0, "status does not wait for the call");
        stage.raise("enough");
        assert!(matches!(outcome, Err(CallError::NotSent(_))), "{outcome:?}");
    });
    assert_eq!(stage.count("working"), 1);
}

fn a_missing_executable_means_not_sent() {
    let (stage, helper) = start();
    stage.raise("missing");
    let outcome = helper.call(&Request::Fail, WAIT_LIMIT, &|| false);
    assert!(matches!(outcome, Err(CallError::NotSent(_))), "{outcome:?}");
}

fn a_retired_helper_is_no_restart() {
    let (stage, helper) = start();
    ping(&helper);
    helper.retire();
    stage.await_no_helper();
    ping(&helper);
    assert_eq!(helper.restart_count(), 0);
}

fn a_stuck_helper_exits_when_its_pipe_closes() {
    const RUN_HANG: [u8; 6] = [2, 0, 0, 0, 0, 0];
    let stage = Stage::new();
    let mut command = stage.program().unwrap();
    command.args(["--helper", "accessibility"]).stdin(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    pipe.write_all(&RUN_HANG).unwrap();
    until(|| stage.count("working") == 1);
    drop(pipe);
    stage.await_no_helper();
    assert!(child.wait().unwrap().success());
}
