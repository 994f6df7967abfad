//! What a client can ask for, once its arguments have been parsed and their ranges checked.

mod action;
mod observation;
mod place;

pub use action::{
    Action, ActionRequest, Arrangement, Click, Condition, Drag, Expectation, Job, ObservationMode,
    ObservationOptions, SessionRequest, Step, Target, Typing,
};
pub use controlfreak_pixels::{Area, Sizing};
pub use observation::{
    CaptureOptions, ChangeWait, TextCondition, TextSearch, TextWait, WindowFilter, WindowWait,
};
pub use place::{PointSpec, RegionSpec};
