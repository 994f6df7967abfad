//! A blocking MCP client. Methods that return no `Result` panic, as assertions do.

mod arguments;
mod inbox;
mod outline;
mod reply;
mod schema;

use std::io::{self, Read, Write};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde_json::{Value, json};

pub use self::arguments::with;
use self::inbox::Inbox;
pub use self::outline::Outline;
pub use self::reply::Reply;
use crate::Process;
use crate::wait::{WAIT_LIMIT, poll};

/// An environment variable by which a server's descendants are found.
const SERVER_ID_VARIABLE: &str = "MCP_TEST_FAMILY";

type Stdin = Box<dyn Write + Send>;

/// How a client introduces itself, and what it expects.
#[derive(Clone, Copy, Debug)]
pub struct ClientOptions {
    /// Its name.
    pub name: &'static str,
    /// The revision of MCP that it asks for.
    pub revision: &'static str,
    /// Whether each result is checked against its output schema and the other rules for results.
    pub validates: bool,
}

impl Default for ClientOptions {
    fn default() -> Self {
        Self { name: "testkit", revision: "2025-11-25", validates: true }
    }
}

/// A server and the connection to it. Threads may share it. Dropping it ends the server.
pub struct Client {
    child: Option<Mutex<Child>>,
    stdin: Mutex<Option<Stdin>>,
    inbox: Arc<Inbox>,
    server_id: String,
    next_id: AtomicU64,
    validates: bool,
    /// The result of `initialize`.
    pub greeting: Value,
    /// The tools that the server published.
    pub tools: Vec<Value>,
    /// The time from the start of the process to its list of tools.
    pub start_up: Duration,
}

/// A request that has been sent.
#[must_use]
pub struct Pending<'a> {
    client: &'a Client,
    id: u64,
    tool: Option<String>,
    sent: Instant,
}

impl Client {
    /// Starts a server, shakes hands and lists its tools.
    pub fn start(command: &mut Command, options: ClientOptions) -> Result<Self> {
        let started = Instant::now();
        let mut client = Self::spawn(command)?;
        client.greeting = client.shake_hands(options)?;
        let mut listing = client.request("tools/list", json!({})).wait_for(WAIT_LIMIT)?;
        client.start_up = listing.arrived - started;
        client.tools = serde_json::from_value(listing.body["tools"].take())?;
        client.validates = options.validates;
        Ok(client)
    }

    /// Starts a server and says nothing to it.
    pub fn spawn(command: &mut Command) -> Result<Self> {
        static CLIENTS: AtomicU64 = AtomicU64::new(0);
        let server_id = format!("{}.{}", process::id(), CLIENTS.fetch_add(1, Ordering::Relaxed));
        command.env(SERVER_ID_VARIABLE, &server_id);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
        let stdin = child.stdin.take().context("stdin is not piped")?;
        let stdout = child.stdout.take().context("stdout is not piped")?;
        let stderr = child.stderr.take().context("stderr is not piped")?;
        Ok(Self::new(Box::new(stdin), Inbox::listen(stdout, stderr), Some(child), server_id))
    }

    /// Connects to a server that runs in this process, and says nothing to it.
    pub fn attach(stdout: impl Read + Send + 'static, stdin: impl Write + Send + 'static) -> Self {
        Self::new(Box::new(stdin), Inbox::listen(stdout, io::empty()), None, String::new())
    }

    fn new(stdin: Stdin, inbox: Arc<Inbox>, child: Option<Child>, server_id: String) -> Self {
        Self {
            stdin: Mutex::new(Some(stdin)),
            inbox,
            child: child.map(Mutex::new),
            server_id,
            next_id: AtomicU64::new(1),
            validates: false,
            greeting: Value::Null,
            tools: Vec::new(),
            start_up: Duration::ZERO,
        }
    }

    /// Sends `initialize` and `initialized`, and returns the server's greeting.
    pub fn shake_hands(&self, options: ClientOptions) -> Result<Value> {
        let about = json!({"name": options.name, "version": "1"});
        let hello =
            json!({"protocolVersion": options.revision, "capabilities": {}, "clientInfo": about});
        let greeting = self.request("initialize", hello).wait_for(WAIT_LIMIT)?.body;
        self.notify("notifications/initialized", json!({}));
        Ok(greeting)
    }

    /// Calls a tool and waits for its result.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Reply {
        self.begin(tool, arguments).wait()
    }

    /// Calls a tool without waiting.
    pub fn begin(&self, tool: &str, arguments: Value) -> Pending<'_> {
        let mut parameters = json!({"name": tool});
        parameters["arguments"] = arguments;
        self.request("tools/call", parameters)
    }

    /// Sends any request without waiting.
    pub fn request(&self, method: &str, parameters: Value) -> Pending<'_> {
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let tool = parameters["name"].as_str().filter(|_| method == "tools/call").map(String::from);
        let mut message = json!({"jsonrpc": "2.0", "id": id, "method": method});
        message["params"] = parameters;
        let line = message.to_string();
        let sent = Instant::now();
        self.send_line(&line);
        Pending { client: self, id, tool, sent }
    }

    /// Sends a notification.
    pub fn notify(&self, method: &str, parameters: Value) {
        let mut message = json!({"jsonrpc": "2.0", "method": method});
        message["params"] = parameters;
        self.send_line(&message.to_string());
    }

    /// Sends any line. If the server has gone, waiting for its answer says so.
    pub fn send_line(&self, line: &str) {
        if let Some(stdin) = &mut *self.stdin.lock() {
            let _ = stdin.write_all(format!("{line}\n").as_bytes());
        }
    }

    /// Every message so far that answers no request.
    pub fn notifications(&self) -> Vec<Value> {
        self.inbox.notifications()
    }

    /// The parameters of the first notification with this `method`, once there is one.
    #[track_caller]
    pub fn wait_for_notification(&self, method: &str) -> Value {
        let found = poll(|| self.notifications().into_iter().find(|n| n["method"] == method));
        found.expect("the notification never came")["params"].take()
    }

    /// What the server has written to stderr so far.
    pub fn stderr(&self) -> String {
        self.inbox.stderr()
    }

    /// Whether the server's stdout and stderr have both reached their end.
    pub fn has_closed_its_output(&self) -> bool {
        self.inbox.are_both_closed()
    }

    /// Leaves the server's stdout and stderr unread until the guard is dropped.
    pub fn stop_reading(&self) -> impl Sized {
        self.inbox.pause()
    }

    /// The server and its living descendants. Empty except on Linux.
    pub fn processes(&self) -> Vec<Process> {
        Process::all_with(&format!("{SERVER_ID_VARIABLE}={}", self.server_id))
    }

    /// The server itself, on Linux: our child, or the child of the sandbox that Wine runs in.
    pub fn process(&self) -> Option<Process> {
        let (child, all) = (self.child.as_ref()?.lock().id(), self.processes());
        let itself = all.iter().find(|process| process.id == child);
        itself.or_else(|| all.iter().find(|process| process.parent() == Some(child))).cloned()
    }

    /// Kills the server, and none of its helpers, without warning.
    pub fn kill(&self) {
        match self.process() {
            Some(server) => server.signal("KILL"),
            None => drop(self.child.as_ref().map(|child| child.lock().kill())),
        }
        self.wait_for_exit();
    }

    /// Closes the server's stdin.
    pub fn hang_up(&self) {
        self.stdin.lock().take();
    }

    /// Closes the server's stdin and waits for it to exit.
    #[track_caller]
    pub fn close(&self) -> ExitStatus {
        self.hang_up();
        self.wait_for_exit()
    }

    /// Waits for the server to exit by itself.
    #[track_caller]
    pub fn wait_for_exit(&self) -> ExitStatus {
        self.exit_status().expect("the server did not exit")
    }

    fn exit_status(&self) -> Option<ExitStatus> {
        let child = self.child.as_ref()?;
        poll(|| child.lock().try_wait().ok()?)
    }

    fn check(&self, tool: &str, reply: &Reply) -> Result<()> {
        match self.tools.iter().find(|published| published["name"] == tool) {
            Some(published) if self.validates => schema::check(published, reply),
            _ => Ok(()),
        }
    }
}

impl Drop for Client {
    #[expect(clippy::print_stderr, reason = "a failed test shows what the server said")]
    fn drop(&mut self) {
        self.hang_up();
        let Some(child) = &self.child else { return };
        if thread::panicking() {
            eprintln!("The server's stderr:\n{}", self.stderr());
        }
        if thread::panicking() || !self.validates || self.exit_status().is_none() {
            let mut child = child.lock();
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

impl Pending<'_> {
    /// Waits for the answer.
    #[track_caller]
    pub fn wait(self) -> Reply {
        match self.wait_for(WAIT_LIMIT) {
            Ok(reply) => reply,
            Err(error) => panic!("{error:#}"),
        }
    }

    /// Waits for the answer; fails if it is late, or fails validation.
    pub fn wait_for(self, timeout: Duration) -> Result<Reply> {
        let name = self.tool.as_deref().unwrap_or("a request");
        let answer = self.client.inbox.take(self.id, timeout);
        let answer =
            answer.with_context(|| format!("no answer to {name}: {}", self.client.stderr()))?;
        let reply = Reply::new(answer, self.sent);
        self.client.check(name, &reply).with_context(|| format!("{name} returned {reply:?}"))?;
        ensure!(
            !self.client.validates || self.client.inbox.is_clean(),
            "stdout held more than JSON"
        );
        Ok(reply)
    }

    /// Whether the answer has come.
    pub fn is_answered(&self) -> bool {
        self.client.inbox.has(self.id)
    }

    /// Tells the server to give the request up.
    pub fn cancel(&self) {
        self.client.notify("notifications/cancelled", json!({"requestId": self.id}));
    }
}
