import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { LanguageClient, NotificationType, State } from "vscode-languageclient/node";
import { showError } from "./errors";
import { readLaunch } from "./launch";
import type { FileStatus, StatusItem } from "./status";

const statusNotification = new NotificationType<FileStatus>("cudals/status");

/** How long a server that is still starting may hold up its replacement. */
const startGraceMs = 5000;

// The server decides which C and C++ files it checks.
const documentSelector = ["cuda-cpp", "opencl", "cpp", "c"].map((language) => ({ scheme: "file", language }));

/** Runs at most one language server. Starts and stops take effect in the order in which they were asked for. */
export class Server {
  private client: LanguageClient | undefined;
  private transitions = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: StatusItem,
  ) {}

  /** Starts the server with the current settings, in place of any that runs. */
  restart(): Promise<void> {
    this.transitions = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => {
        this.fail(error);
      });
    return this.transitions;
  }

  stop(): Promise<void> {
    this.transitions = this.transitions.then(async () => {
      const client = this.client;
      this.client = undefined;
      this.status.reset("running");
      // The library rejects when the server is still starting or slow to exit, and then kills it.
      await client?.dispose().catch((error: unknown) => {
        this.log.warn("The server did not stop in order.", error);
      });
    });
    return this.transitions;
  }

  private async start(): Promise<void> {
    const { program, env, initializationOptions } = readLaunch(this.context);
    const client = new LanguageClient(
      "cudals",
      { command: program, options: { env } },
      { documentSelector, initializationOptions, outputChannel: this.log },
    );
    this.client = client;
    client.onNotification(statusNotification, (status) => {
      if (this.client === client) this.status.record(status);
    });
    // The library restarts a server that crashed, which then reports every file anew.
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client || newState === State.Running) return;
      this.status.reset(newState === State.Starting ? "running" : "stopped");
    });
    const started = client.start().catch((error: unknown) => {
      if (this.client === client) this.fail(error);
    });
    await Promise.race([started, sleep(startGraceMs)]);
  }

  private fail(error: unknown): void {
    this.status.reset("stopped");
    showError("start", error);
  }
}
