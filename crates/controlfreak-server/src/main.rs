//! A local MCP server that lets an AI agent see and drive a desktop.

fn main() {}
