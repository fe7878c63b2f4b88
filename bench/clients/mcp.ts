// Lists and calls the search tools with the TypeScript MCP client, with and without the handshake.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [binary, project] = process.argv.slice(2);
const question = "where are retries capped?";
const calls: Record<string, Record<string, string>> = {
  ctx_compose: { task: question },
  ctx_semantic_search: { query: question },
};

async function check(mode: "legacy" | "auto", version: string): Promise<void> {
  const client = new Client({ name: "check", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd: project }));
  assert.equal(client.getNegotiatedProtocolVersion(), version);
  const listed: string[] = (await client.listTools()).tools.map((tool) => tool.name);
  for (const [name, args] of Object.entries(calls)) {
    assert.ok(listed.includes(name), `${name} is not listed`);
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, JSON.stringify(result));
    assert.match(JSON.stringify(result.content), /retry\.py:1-2 cap_retries/);
  }
  await client.close();
  console.log(`${version}: ${listed.length} tools listed; ${Object.keys(calls).join(" and ")} answered`);
}

await check("legacy", "2025-11-25");
await check("auto", "2026-07-28");
