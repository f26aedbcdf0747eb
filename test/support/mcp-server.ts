/** The script of an MCP server with one tool, `look`, which answers with the value of this expression. */
export function mcpServerScript(answer = '"seen"'): string {
  return `require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "test", version: "1" } },
    "tools/list": { tools: [{ name: "look", description: "Look up", inputSchema: { type: "object", properties: {} } }] },
    "tools/call": { content: [{ type: "text", text: ${answer} }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;
}
