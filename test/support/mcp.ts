import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { BIN } from './command.ts';

/** The SDK's own client, which checks every result against its tool's schema. */
export async function mcpClient(cwd: string, env: Record<string, string | undefined>) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, 'mcp'],
      cwd,
      env: env as Record<string, string>,
    }),
  );
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = async (name: string, input: Record<string, unknown> = {}) => {
    const result = await client.callTool({ name, arguments: input });
    return (result.structuredContent ?? result) as Record<string, unknown>;
  };
  return { tools, call };
}
