//! The MCP clients that setup knows.

use std::fmt;
use std::str::FromStr;

use crate::document::Syntax;

/// A program that can start ControlFreak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names are the products'")]
pub enum Client {
    Codex,
    ClaudeCode,
    ClaudeDesktop,
    Pi,
    OpenCode,
    Cursor,
    VsCode,
    Gemini,
}

impl Client {
    /// Every client, in the order in which they are offered.
    pub const ALL: [Self; 8] = [
        Self::Codex,
        Self::ClaudeCode,
        Self::ClaudeDesktop,
        Self::Pi,
        Self::OpenCode,
        Self::Cursor,
        Self::VsCode,
        Self::Gemini,
    ];

    /// Its name on the command line and in receipts.
    pub fn id(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::ClaudeCode => "claude-code",
            Self::ClaudeDesktop => "claude-desktop",
            Self::Pi => "pi",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Gemini => "gemini",
        }
    }

    /// Reads a list such as `codex, Claude-Code` into distinct clients.
    pub fn parse_list(list: &str) -> Result<Vec<Self>, UnknownClient> {
        let names = list.split([',', ' ']).filter(|name| !name.is_empty());
        let mut clients = names.map(str::parse).collect::<Result<Vec<_>, _>>()?;
        clients.sort();
        clients.dedup();
        Ok(clients)
    }

    pub(crate) fn syntax(self) -> Syntax {
        if self == Self::Codex { Syntax::Toml } else { Syntax::Json }
    }

    /// The key of each table of servers that it reads, by precedence. New entries go in the last.
    pub(crate) fn sections(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Codex => &[&["mcp_servers"]],
            Self::OpenCode => &[&["mcp", "servers"], &["mcp"]],
            Self::VsCode => &[&["servers"]],
            _ => &[&["mcpServers"]],
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Codex => "Codex",
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Pi => "Pi",
            Self::OpenCode => "OpenCode",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::Gemini => "Gemini CLI",
        })
    }
}

impl FromStr for Client {
    type Err = UnknownClient;

    fn from_str(name: &str) -> Result<Self, UnknownClient> {
        let named = |client: &Self| client.id().eq_ignore_ascii_case(name);
        Self::ALL.into_iter().find(named).ok_or_else(|| UnknownClient(name.to_owned()))
    }
}

/// A name that is no [`Client::id`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:?} is not a client; choose from {}", .0, Client::ALL.map(Client::id).join(", "))]
pub struct UnknownClient(String);
