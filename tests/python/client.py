"""Looks at the desktop through the official Python SDK, which checks each result's schema.

Usage: client.py MODE SERVER, where MODE is `legacy` or a protocol version without `initialize`.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main(mode: str, server: str) -> None:
    parameters = StdioServerParameters(command=server, env=dict(os.environ))
    async with Client(parameters, mode=mode) as client:
        tools = (await client.list_tools()).tools
        capture = await client.call_tool("capture_display", {})
        refusal = await client.call_tool("press_keys", {"target_ref": "none", "keys": ["a"]})
    assert "click_mouse" in {tool.name for tool in tools}
    assert not capture.is_error
    assert "image" in {block.type for block in capture.content}
    assert refusal.is_error


asyncio.run(main(sys.argv[1], sys.argv[2]))
