//! A server inside the test's own process, and a client that holds each result to its schema.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};

use controlfreak_core::engine::{Engine, Parts, Settings};
use controlfreak_mcp::{Catalog, Diagnostics, Server};
use controlfreak_testkit::scripted::ScriptedDesktop;
use controlfreak_testkit::{ClientOptions, Reply};
use jsonschema::Validator;
use parking_lot::Mutex;
use serde_json::Value;

/// Thousands of servers are started, so their tools are listed just once.
pub(crate) static TOOLS: LazyLock<Vec<Value>> =
    LazyLock::new(|| serde_json::from_value(Catalog::default().listing()["tools"].take()).unwrap());

static OUTPUT_SCHEMAS: LazyLock<HashMap<&str, Validator>> = LazyLock::new(|| {
    let compile = |tool: &'static Value| {
        (tool["name"].as_str().unwrap(), jsonschema::validator_for(&tool["outputSchema"]).unwrap())
    };
    TOOLS.iter().map(compile).collect()
});

pub(crate) fn parts(desktop: &ScriptedDesktop) -> Parts {
    Parts {
        platform: Arc::new(desktop.clone()),
        recognizer: Box::new(desktop.clone()),
        ink_finder: Box::new(desktop.clone()),
        accessibility: Box::new(desktop.clone()),
    }
}

#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) wire: Arc<controlfreak_testkit::Client>,
    server: Arc<Mutex<Option<JoinHandle<()>>>>,
}

pub(crate) struct Pending<'a> {
    tool: &'a str,
    request: controlfreak_testkit::Pending<'a>,
}

impl Client {
    pub(crate) fn start(desktop: &ScriptedDesktop, settings: Settings) -> Self {
        let engine = Arc::new(Engine::new(parts(desktop), settings).unwrap());
        let server = Server::new(engine, Catalog::default(), Diagnostics::new(io::sink()), 1);
        let (requests, client_output) = io::pipe().unwrap();
        let (client_input, responses) = io::pipe().unwrap();
        let server = thread::spawn(|| server.serve(requests, responses).unwrap());
        let wire = controlfreak_testkit::Client::attach(client_input, client_output);
        wire.shake_hands(ClientOptions::default()).unwrap();
        Self { wire: Arc::new(wire), server: Arc::new(Mutex::new(Some(server))) }
    }

    pub(crate) fn begin<'a>(&'a self, tool: &'a str, arguments: Value) -> Pending<'a> {
        Pending { tool, request: self.wire.begin(tool, arguments) }
    }

    pub(crate) fn call(&self, tool: &str, arguments: Value) -> Value {
        self.begin(tool, arguments).finish()
    }

    pub(crate) fn image(&self, tool: &str, arguments: Value) -> Vec<u8> {
        self.begin(tool, arguments).reply().ok().image_file().unwrap()
    }

    /// Hangs up, and waits for the server to end.
    pub(crate) fn close(&self) {
        self.wire.hang_up();
        if let Some(server) = self.server.lock().take() {
            server.join().unwrap();
        }
    }
}

impl Pending<'_> {
    pub(crate) fn finish(self) -> Value {
        self.reply().body
    }

    pub(crate) fn cancel(&self) {
        self.request.cancel();
    }

    fn reply(self) -> Reply {
        let (tool, reply) = (self.tool, self.request.wait());
        if let Err(error) = OUTPUT_SCHEMAS[tool].validate(&reply.body) {
            panic!("{tool} broke its schema at {}: {error}: {reply:?}", error.instance_path());
        }
        let is_failure = match reply.get("input") {
            Some(input) => {
                let outcome = match reply["status"].as_str().unwrap() {
                    "completed" | "completed_unverified" => "input_sent",
                    same => same,
                };
                assert!(
                    input["input_outcome"] == outcome && reply["retry_action"] == false,
                    "{reply:?}"
                );
                let is_explained = reply.get("error").or(reply.get("warning")).is_some();
                assert!(is_explained || reply["status"] == "completed", "{reply:?}");
                let is_certain = reply["status"] == "completed" || outcome == "not_started";
                assert_eq!(reply.get("advice").is_none(), is_certain, "{reply:?}");
                outcome == "not_started"
            }
            None => reply.get("error").is_some(),
        };
        assert_eq!(reply.is_error, is_failure, "{tool}: {reply:?}");
        reply
    }
}
