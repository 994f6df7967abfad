use std::time::Duration;
use std::{process, thread};

use controlfreak_core::Error;
use controlfreak_helper::{Guardian, guard};
use serde::Deserialize;

use crate::stage::{self, Stage, until};

crate::tests![
    the_guardian_repairs_the_last_state_when_its_pipe_closes,
    a_dead_guardian_is_replaced_and_told_everything,
    a_guardian_that_stops_reading_is_replaced_and_blocks_nobody,
    a_guardian_that_cannot_work_refuses,
    a_repair_that_hangs_leaves_no_orphan,
];

/// A state that a test can make the guardian stall over.
#[derive(Deserialize)]
#[serde(from = "Vec<u32>")]
struct Held(Vec<u32>);

impl From<Vec<u32>> for Held {
    fn from(held: Vec<u32>) -> Self {
        if stage::take("stall") {
            stage::record("stalled");
            stage::hang();
        }
        Self(held)
    }
}

pub(crate) fn helper() -> ! {
    let _presence = stage::enter();
    stage::record("started");
    thread::spawn(|| {
        while !stage::take("crash") {
            thread::sleep(Duration::from_millis(5));
        }
        process::exit(3)
    });
    let repair = |Held(held)| {
        if stage::raised("hang") {
            stage::hang();
        }
        stage::record(&format!("released {held:?}"));
    };
    guard(if stage::raised("no-display") {
        Err(Error::no_desktop("No display."))
    } else {
        Ok(repair)
    })
}

fn the_guardian_repairs_the_last_state_when_its_pipe_closes() {
    let stage = Stage::new();
    let guardian = Guardian::<Vec<u32>>::new(stage.clone());
    guardian.update(|held| held.extend([1, 2])).unwrap();
    guardian.update(|held| held[0] = 3).unwrap();
    assert_eq!(stage.events(), ["started"]);
    drop(guardian);
    stage.await_no_helper();
    assert_eq!(stage.events(), ["started", "released [3, 2]"]);
}

fn a_dead_guardian_is_replaced_and_told_everything() {
    let stage = Stage::new();
    let guardian = Guardian::<Vec<u32>>::new(stage.clone());
    guardian.update(|held| held.push(1)).unwrap();
    stage.raise("crash");
    stage.await_no_helper();
    // A dying process may give up its files before its pipes.
    until(|| guardian.update(|_| {}).is_ok() && stage.count("started") == 2);
    drop(guardian);
    stage.await_no_helper();
    assert_eq!(stage.events(), ["started", "started", "released [1]"]);
}

fn a_guardian_that_stops_reading_is_replaced_and_blocks_nobody() {
    let stage = Stage::new();
    stage.raise("stall");
    let guardian = Guardian::<Vec<u32>>::new(stage.clone());
    guardian.update(|held| held.push(1)).unwrap();
    until(|| stage.count("stalled") == 1);
    guardian.update(|held| held.push(2)).unwrap();
    assert_eq!(stage.count("started"), 2);
    drop(guardian);
    stage.await_no_helper();
    assert_eq!(stage.events(), ["started", "stalled", "started", "released [1, 2]"]);
}

fn a_guardian_that_cannot_work_refuses() {
    let stage = Stage::new();
    stage.raise("no-display");
    let error = Guardian::<Vec<u32>>::new(stage.clone()).update(|held| held.push(1)).unwrap_err();
    assert!(error.message.contains("No display."), "{error}");
    stage.await_no_helper();
}

fn a_repair_that_hangs_leaves_no_orphan() {
    let stage = Stage::new();
    stage.raise("hang");
    Guardian::<Vec<u32>>::new(stage.clone()).update(|held| held.push(1)).unwrap();
    stage.await_no_helper();
    assert_eq!(stage.count("released"), 0);
}
