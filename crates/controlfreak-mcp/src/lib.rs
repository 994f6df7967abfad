//! The tool table, portable schemas and STDIO transport.
