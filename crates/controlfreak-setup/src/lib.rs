//! Registers ControlFreak with MCP clients and fetches OCR models.
