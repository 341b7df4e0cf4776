import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

/** How long any one wait may take. Only a failing test waits that long, so it suits the slowest machine. */
const patienceMs = 120_000;

/** Repeats an attempt until it no longer throws. */
export async function eventually(attempt: () => unknown): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(200);
    }
  }
}

export function write(file: string, content: string | object, mode = 0o644): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content), { mode });
}

/** VS Code as code-server serves it, with one extension and all its state in a scratch folder. */
export class Workbench {
  page!: Page;
  private readonly scratch: string;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  constructor(scratch: string) {
    this.scratch = scratch;
  }

  /** Installs the package, and opens the folder in Restricted Mode. */
  async start(vsix: string, folder: string): Promise<void> {
    write(`${this.scratch}/data/User/settings.json`, {
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
      "files.autoSave": "off",
      "git.enabled": false,
      "security.workspace.trust.banner": "never",
      "security.workspace.trust.startupPrompt": "never",
      "workbench.colorTheme": "Default Dark Modern",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "workbench.startupEditor": "none",
    });
    this.setMachineSettings({});
    const env = {
      ...process.env,
      XDG_CACHE_HOME: `${this.scratch}/cache`,
      XDG_CONFIG_HOME: `${this.scratch}/config`,
      XDG_DATA_HOME: `${this.scratch}/share`,
      EXTENSIONS_GALLERY: "{}",
      // The empty entry stands for the current folder.
      LD_LIBRARY_PATH: `${this.scratch}/lib:`,
    };
    const folders = ["--user-data-dir", `${this.scratch}/data`, "--extensions-dir", `${this.scratch}/extensions`];
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env, timeout: patienceMs });

    const options = "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy";
    const server = spawn("code-server", [...folders, ...options.split(" ")], { env, detached: true });
    this.server = server;
    // A process group of its own is out of reach of the terminal's interrupt.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void this.stop());
    let log = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += String(chunk)));
    let url = "";
    await eventually(() => {
      url = /listening on (http:\S+)\s/.exec(log)?.[1] ?? "";
      if (!url) throw new Error(`code-server does not listen:\n${log}`);
    });

    this.browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({
      viewport: { width: 1000, height: 560 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    this.page.setDefaultTimeout(patienceMs);
    await this.page.goto(`${url}?folder=${encodeURIComponent(folder)}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop(): Promise<void> {
    const server = this.server;
    this.server = undefined;
    if (server?.pid !== undefined && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    }
    await this.browser?.close();
  }

  setMachineSettings(settings: object): void {
    write(`${this.scratch}/data/Machine/settings.json`, settings);
  }

  /** Runs a command by its title in the command palette. */
  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.pick(file, file);
    await this.page.locator(".editor-group-container.active .tab.active", { hasText: file }).waitFor();
  }

  /** The shown line that holds a text. The editor draws its spaces as no-break spaces, which `hasText` allows for. */
  line(text: string): Locator {
    return this.page.locator(".view-line", { hasText: text }).first();
  }

  async errors(count: number): Promise<void> {
    const label = count ? `Errors: ${String(count)}` : "No Problems";
    await this.page.locator(`[id="status.problems"][aria-label="${label}"]`).waitFor();
  }

  private async pick(query: string, label: string): Promise<void> {
    const picker = this.page.locator(".quick-input-widget");
    // The picker closes when something else takes the focus, as happens while the workbench loads.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await picker.locator("input[type=text]").fill(query, { timeout: 5000 });
      await picker.locator(".monaco-list-row", { hasText: label }).first().click({ timeout: 10_000 });
    });
  }
}
