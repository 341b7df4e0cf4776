import * as vscode from "vscode";
import { Reports } from "./reports";
import { Server } from "./server";
import { StatusItem } from "./status";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("cudals", { log: true });
  const status = new StatusItem();
  const reports = new Reports(context);
  const server = new Server(context, log, status);
  context.subscriptions.push(
    log,
    status,
    reports,
    vscode.commands.registerCommand("cudals.restart", () => server.restart()),
    vscode.commands.registerCommand("cudals.doctor", () => reports.doctor()),
    vscode.commands.registerCommand("cudals.explain", () => reports.explain()),
    // The server learns its folders once, at the start.
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.restart()),
    // Granting trust counts as a change of the restricted settings that the workspace has.
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("cudals")) await server.restart();
    }),
  );
  running = server;
  // Not awaited, so that the commands work while the server starts.
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
