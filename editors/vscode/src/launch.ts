import * as path from "node:path";
import * as vscode from "vscode";

/** What starts cudals, as a server or for one command. */
export interface Launch {
  program: string;
  env: NodeJS.ProcessEnv;
  initializationOptions: { buildFolder: string; configuration: string; diagnosticsOnly: boolean };
}

/** Reads the current settings. Throws if they name the program by a relative path. */
export function readLaunch(context: vscode.ExtensionContext): Launch {
  const settings = vscode.workspace.getConfiguration("cudals");

  // The setting has machine scope, so it never comes from a workspace. A relative path would still point into one.
  const program = settings.get<string>("serverPath", "") || context.asAbsolutePath("bin/cudals");
  if (!path.isAbsolute(program)) throw new Error(`cudals.serverPath must be an absolute path, but is '${program}'`);

  const env = { ...process.env };
  // A stray colon here, which CUDA set-ups often leave, would make the loader take libraries from the workspace.
  env.LD_LIBRARY_PATH &&= env.LD_LIBRARY_PATH.split(/[:;]/)
    .filter((folder) => path.isAbsolute(folder))
    .join(":");
  for (const [setting, variable] of [
    ["memoryMB", "CUDALS_MEMORY_MB"],
    ["cacheMB", "CUDALS_CACHE_MB"],
  ] as const) {
    const megabytes = settings.get<number | null>(setting);
    if (megabytes) env[variable] = String(megabytes);
  }

  return {
    program,
    env,
    initializationOptions: {
      buildFolder: settings.get("buildFolder", ""),
      configuration: settings.get("configuration", ""),
      diagnosticsOnly: settings.get("diagnosticsOnly", false),
    },
  };
}
