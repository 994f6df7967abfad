// Types into the fixture through the official SDK, which checks each result against its schema.
// Usage: node client.mjs TEXT SERVER [ARGUMENT...]

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type CallToolResult, CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

interface ListedWindow {
  id: string;
  title: string;
}

const [text, command, ...args] = process.argv.slice(2);
assert(text !== undefined && command !== undefined);

const client = new Client({ name: "typescript-sdk-test", version: "1" });
const env = process.env as Record<string, string>;
await client.connect(new StdioClientTransport({ command, args, env }));
await client.listTools();

async function call(name: string, parameters: Record<string, unknown>): Promise<CallToolResult> {
  return CallToolResultSchema.parse(await client.callTool({ name, arguments: parameters }));
}

const listing = await call("list_windows", {});
const windows = listing.structuredContent?.windows as ListedWindow[];
const target = windows.find((window) => window.title === "Fixture");
assert(target !== undefined);

const refusal = await call("type_text", { target_ref: "forged", text });
assert.equal(refusal.isError, true);
assert.equal(refusal.structuredContent?.status, "not_started");

const typed = await call("type_text", { target_ref: target.id, text });
assert.equal(typed.structuredContent?.status, "completed");
assert(typed.content.some((block) => block.type === "image"));

await call("end_control_session", {});
await client.close();
