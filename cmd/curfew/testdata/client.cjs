// @ts-check
// Drives `curfew mcp` with the official TypeScript SDK, and prints what it learnt as JSON.
// Usage: client.cjs handshake|stateless CURFEW ARG...
"use strict";

const [mode, command, ...args] = process.argv.slice(2);
const stateless = mode === "stateless";
const { Client } = require(stateless ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require(stateless ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js");

/** @returns {Promise<void>} */
async function main() {
  const client = new Client({ name: "test", version: "1" }, stateless ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {});
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  /** @type {{tools: {name: string}[]}} */
  const { tools } = await client.listTools();
  const checked = await client.callTool({ name: "check_packages", arguments: { packages: ["fresh-lib"] } });
  await client.close();
  console.log(JSON.stringify([tools.map((tool) => tool.name).sort(), checked.structuredContent.packages[0].findings[0].code]));
}

main().catch((/** @type {Error} */ error) => {
  console.error(error);
  process.exit(1);
});
