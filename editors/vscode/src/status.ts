import * as vscode from "vscode";

/** The parameters of the notification `cudals/status`. */
export interface FileStatus {
  uri: string;
  toolkit: string | null;
  architectures: string[];
}

type ServerState = "running" | "stopped";

/** Shows in the status bar what the active file is checked with, or that the server has stopped. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  private readonly files = new Map<string, FileStatus>();
  private server: ServerState = "running";
  private readonly resources = vscode.Disposable.from(
    this.item,
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.render();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.files.delete(document.uri.toString());
      this.render();
    }),
  );

  constructor() {
    this.item.name = "cudals";
  }

  record(status: FileStatus): void {
    this.files.set(vscode.Uri.parse(status.uri).toString(), status);
    this.render();
  }

  /** Forgets what an earlier server said. */
  reset(server: ServerState): void {
    this.server = server;
    this.files.clear();
    this.render();
  }

  dispose(): void {
    this.resources.dispose();
  }

  private render(): void {
    const document = vscode.window.activeTextEditor?.document;
    const status = document && this.files.get(document.uri.toString());
    if (this.server === "stopped") {
      this.show("$(error) cudals stopped", "Restart the server. Its log is in the Output view.", "cudals.restart");
    } else if (status) {
      const toolkit = status.toolkit ?? (document.languageId === "opencl" ? "OpenCL" : "$(warning) No CUDA toolkit");
      const text = [toolkit, status.architectures.join(", ")].filter(Boolean).join(" · ");
      this.show(text, "Show how cudals checks this file", "cudals.doctor");
    } else {
      this.item.hide();
    }
  }

  private show(text: string, tooltip: string, command: string): void {
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.show();
  }
}
