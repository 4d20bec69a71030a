// Offers `smellgauge mcp` to VS Code's agents, once for each workspace folder.
import * as vscode from "vscode";
import type { Connection } from "./connection.ts";
import { WORKING_DIRECTORY } from "./processes.ts";

interface ServerDefinition {
  command: string;
  args: string[];
  cwd?: vscode.Uri;
}

/** The part of the API that VS Code 1.101 added, which is newer than `engines.vscode`. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => ServerDefinition;
  lm: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): ServerDefinition[];
        resolveMcpServerDefinition(definition: ServerDefinition): Promise<ServerDefinition>;
      },
    ): vscode.Disposable;
  };
}

/** `getConnection` may ask the user, so it is called only when an agent starts the server. */
export function registerMcpServer(getConnection: () => Promise<Connection>): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as unknown as McpApi;
  if (!lm.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) {
    return vscode.Disposable.from();
  }
  const changeEmitter = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changeEmitter,
    vscode.workspace.onDidChangeWorkspaceFolders(() => changeEmitter.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changeEmitter.fire()),
    lm.registerMcpServerDefinitionProvider("smellgauge.mcp", {
      onDidChangeMcpServerDefinitions: changeEmitter.event,
      provideMcpServerDefinitions() {
        const { isTrusted, workspaceFolders = [] } = vscode.workspace;
        return (isTrusted ? workspaceFolders : []).map(({ name, uri }) => {
          const label = workspaceFolders.length > 1 ? `smellgauge (${name})` : "smellgauge";
          return new McpStdioServerDefinition(label, "smellgauge", ["mcp", uri.fsPath]);
        });
      },
      async resolveMcpServerDefinition(definition) {
        const { server } = await getConnection();
        // VS Code passes the same object on every start, so earlier arguments are dropped.
        return Object.assign(definition, {
          command: server.command,
          args: [...server.args, ...definition.args.slice(-2)],
          cwd: vscode.Uri.file(WORKING_DIRECTORY),
        });
      },
    }),
  );
}
