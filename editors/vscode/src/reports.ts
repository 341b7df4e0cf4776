import { spawn } from "node:child_process";
import * as vscode from "vscode";
import { showError } from "./errors";
import { type Launch, readLaunch } from "./launch";

const scheme = "cudals";

/** Runs subcommands of cudals, and shows what they print in read-only editors. */
export class Reports implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly resources = vscode.Disposable.from(
    this.changes,
    vscode.workspace.registerTextDocumentContentProvider(scheme, this),
  );

  constructor(private readonly context: vscode.ExtensionContext) {}

  async doctor(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    await this.show("doctor", uri?.scheme === "file" ? [uri.fsPath] : []);
  }

  async explain(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const selection = editor?.document.getText(editor.selection);
    const output = selection?.trim() ? selection : await vscode.env.clipboard.readText();
    if (output.trim()) await this.show("explain", ["-"], output);
    else void vscode.window.showInformationMessage("Select or copy the output of a build, and run the command again.");
  }

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.path);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async show(subcommand: string, operands: string[], input = ""): Promise<void> {
    const title = `cudals ${subcommand}`;
    try {
      const text = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        (_, token) => run(readLaunch(this.context), [subcommand, ...operands], input, token),
      );
      const uri = vscode.Uri.from({ scheme, path: `${title}.txt` });
      this.texts.set(uri.path, text);
      this.changes.fire(uri);
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
    } catch (error) {
      if (!(error instanceof vscode.CancellationError)) showError(`run '${subcommand}'`, error);
    }
  }
}

/** Gives all that cudals printed, whatever its exit code: a report of a fault is still a report. */
function run(launch: Launch, args: string[], input: string, token: vscode.CancellationToken): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(launch.program, args, { cwd: workspaceFolder(), env: launch.env });
    token.onCancellationRequested(() => {
      child.kill();
      reject(new vscode.CancellationError());
    });
    let text = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (chunk: string) => (text += chunk));
    }
    child.on("error", reject);
    child.on("close", (_, signal) => {
      if (signal) reject(new Error(`it was ended by ${signal}`));
      else resolve(text);
    });
    // A program that exits before it has read its input says why in its output.
    child.stdin.on("error", () => undefined).end(input);
  });
}

/** The workspace folder of the active file, or else the first. */
function workspaceFolder(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const folder = (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
  return folder?.uri.fsPath;
}
