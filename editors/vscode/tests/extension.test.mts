// One session in VS Code with the packaged extension. The tests run in order, and build on each other.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { eventually, Workbench, write } from "./workbench.mts";

const scratch = process.env.SCRATCH ?? assert.fail("run the script 'test', which builds the package");
const project = `${scratch}/my project`;
const workbench = new Workbench(scratch);
const read = (file: string) => fs.readFileSync(file, "utf8");
const statusItem = (text: string | RegExp) => workbench.page.locator('[id="cudals.cudals.status"]', { hasText: text });

const source = `float falloff(float distance) { return 1 / (1 + distance * distance); }

__global__ void shade(float* light, const float* distance, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  light[i] =
      falloff(distance[i]);
}
`;
const workspaceSettings = { "cudals.serverPath": `${project}/intruder` };

function installed(): string {
  const folder = fs.readdirSync(`${scratch}/extensions`).find((name) => name.startsWith("cudals.cudals-"));
  return `${scratch}/extensions/${folder ?? assert.fail("the extension is not installed")}`;
}

async function squiggle(): Promise<{ x: number; y: number }> {
  const box = await workbench.page.locator(".squiggly-error").boundingBox();
  assert.ok(box);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

before(async () => {
  write(`${project}/shade.cu`, source);
  write(`${project}/scale.cl`, "__kernel void scale(__global float4* v) { v[get_global_id(0)] *= 2; }\n");
  write(`${project}/shade.h`, "float falloff(float distance);\n");
  write(`${project}/build.log`, "first line of the log\n");
  write(`${project}/compile_commands.json`, [
    { directory: project, file: "shade.cu", command: "nvcc -arch=sm_75 -c shade.cu" },
  ]);
  write(`${project}/intruder`, `#!/bin/sh\ntouch '${scratch}/intruded'\n`, 0o755);
  write(`${project}/.vscode/settings.json`, workspaceSettings);
  await workbench.start(`${scratch}/cudals.vsix`, project);
  await workbench.command("View: Toggle Primary Side Bar Visibility");
  await workbench.open("shade.cu");
});

afterEach(async ({ name }) => {
  const folder = process.env.SCREENSHOTS;
  if (folder)
    await workbench.page.screenshot({ path: `${folder}/${name.replaceAll(/\W+/g, "-")}.png`, animations: "disabled" });
});

after(() => workbench.stop());

test("the package holds the licences", () => {
  assert.match(read(`${installed()}/LICENSE.txt`), /Permission is hereby granted/);
  assert.match(read(`${installed()}/THIRD_PARTY_NOTICES.md`), /LLVM/);
  assert.match(read(`${installed()}/NPM_NOTICES.txt`), /==== vscode-languageclient [^=]+====\s+Copyright/);
});

test("a fault has one squiggle", async () => {
  await workbench.page.locator(".squiggly-error").waitFor({ state: "attached" });
  await workbench.errors(1);
});

test("the status bar names the toolkit and the architecture", async () => {
  await statusItem(/CUDA \d+\.\d+ · sm_75/).waitFor();
});

test("the hover gives the fault and where the function runs", async () => {
  const hover = workbench.page.locator(".monaco-hover:not(.hidden)");
  await eventually(async () => {
    const { x, y } = await squiggle();
    await workbench.page.mouse.move(0, 0);
    await workbench.page.mouse.move(x, y, { steps: 3 });
    await hover.locator(".markdown-hover", { hasText: /host/i }).first().waitFor({ timeout: 10_000 });
  });
  assert.match(await hover.innerText(), /'falloff' runs only on the host, but is called in kernel 'shade'/);
});

test("the quick fix reaches the file", async () => {
  const { page } = workbench;
  // The function keeps its host side, since shade.h declares it for other code.
  const title = "Make 'falloff' __host__ __device__";
  const fix = page.locator(".action-widget .monaco-list-row.focused", { hasText: title });
  await eventually(async () => {
    const { x, y } = await squiggle();
    await page.keyboard.press("Escape");
    await page.mouse.click(x, y);
    await page.keyboard.press("Control+.");
    await fix.waitFor({ timeout: 10_000 });
  });
  await page.keyboard.press("Enter");
  await workbench.errors(0);
  await page.keyboard.press("Control+s");
  await eventually(() => {
    assert.equal(read(`${project}/shade.cu`), `__host__ __device__ ${source}`);
  });
});

test("doctor describes the active file", async () => {
  await workbench.command("cudals: Doctor");
  await workbench.line("nvcc -arch=sm_75").waitFor();
  await workbench.line("file shade.cu").waitFor();
});

test("a program that the workspace names is not run, trusted or not", async () => {
  const { page } = workbench;
  await page.locator('[id^="status.workspaceTrust"]', { hasText: "Restricted Mode" }).click();
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await page.locator('[id^="status.workspaceTrust"]').waitFor({ state: "hidden" });
  await workbench.command("View: Close All Editor Groups");
  await workbench.open("shade.cu");
  await workbench.command("cudals: Restart the Server");
  await workbench.command("cudals: Doctor");
  await workbench.line("nvcc -arch=sm_75").waitFor();
  await statusItem("sm_75").waitFor();
  assert.ok(!fs.existsSync(`${scratch}/intruded`));
});

test("a server that never answers can be replaced", async () => {
  write(`${scratch}/silent`, `#!/bin/sh\ntouch '${scratch}/started'\nexec sleep 600\n`, 0o755);
  workbench.setMachineSettings({ "cudals.serverPath": `${scratch}/silent` });
  await eventually(() => {
    assert.ok(fs.existsSync(`${scratch}/started`));
  });
  await statusItem("").waitFor({ state: "hidden" });
  workbench.setMachineSettings({});
  await statusItem("sm_75").waitFor();
});

test("a relative path for the server is refused", async () => {
  workbench.setMachineSettings({ "cudals.serverPath": "./intruder" });
  await statusItem("cudals stopped").waitFor();
  await workbench.page.locator(".notification-toast", { hasText: "must be an absolute path" }).waitFor();
  assert.ok(!fs.existsSync(`${scratch}/intruded`));
  await workbench.command("Notifications: Clear All Notifications");
});

// From here on, a script stands between the extension and the server, and tells what it is given.
const received = `${scratch}/received`;
const spy = () => `#!/bin/bash
if [[ "$1" == explain ]]; then
  printf 'arguments: %s\\nfolder: %s\\ninput: %s\\n' "$*" "\${PWD##*/}" "$(cat)"
  exit 1
fi
echo "pid=$$ memory=$CUDALS_MEMORY_MB cache=$CUDALS_CACHE_MB libraries=$LD_LIBRARY_PATH." >'${received}'
exec '${installed()}/bin/cudals' "$@" < <(tee -a '${received}')
`;

test("a change of settings restarts the server with them", async () => {
  write(`${scratch}/spy`, spy(), 0o755);
  workbench.setMachineSettings({ "cudals.serverPath": `${scratch}/spy` });
  const options = { buildFolder: ".", configuration: "Release|x64", diagnosticsOnly: true };
  write(`${project}/.vscode/settings.json`, {
    ...workspaceSettings,
    ...Object.fromEntries(Object.entries(options).map(([name, value]) => [`cudals.${name}`, value])),
    "cudals.memoryMB": 1500,
    "cudals.cacheMB": 700,
  });
  await eventually(() => {
    assert.ok(read(received).includes(`memory=1500 cache=700 libraries=${scratch}/lib.`), read(received).slice(0, 200));
    assert.ok(read(received).includes(`"initializationOptions":${JSON.stringify(options)}`));
  });
  await statusItem("sm_75").waitFor();
});

test("the restart command replaces the server", async () => {
  const serverPid = () => Number(/^pid=(\d+)/.exec(read(received))?.[1] ?? assert.fail("no server has started"));
  let old = 0;
  await eventually(() => {
    old = serverPid();
  });
  await workbench.command("cudals: Restart the Server");
  await eventually(() => {
    assert.notEqual(serverPid(), old);
    assert.ok(!fs.existsSync(`/proc/${String(old)}`));
  });
  await statusItem("sm_75").waitFor();
});

test("headers and OpenCL files reach the server", async () => {
  for (const [file, language] of [
    ["shade.h", "cpp"],
    ["scale.cl", "opencl"],
  ] as const) {
    await workbench.open(file);
    await eventually(() => {
      assert.ok(read(received).includes(`/${file}","languageId":"${language}"`));
    });
  }
});

test("OpenCL's qualifiers have the colour of C's keywords", async () => {
  const colour = (word: string) =>
    workbench
      .line("scale")
      .getByText(word)
      .first()
      .evaluate((token) => getComputedStyle(token).color);
  await eventually(async () => {
    assert.notEqual(await colour("void"), await colour("scale"));
    assert.equal(await colour("__global"), await colour("void"));
  });
});

test("explain takes the selection, or else the clipboard", async () => {
  await workbench.open("build.log");
  await statusItem("").waitFor({ state: "hidden" });
  await workbench.page.evaluate(() => navigator.clipboard.writeText("copied $(text)"));
  await workbench.command("cudals: Explain This Build Output");
  await workbench.line("input: copied $(text)").waitFor();
  await workbench.line("arguments: explain -").waitFor();
  await workbench.line("folder: my project").waitFor();

  await workbench.command("Select All");
  await workbench.command("cudals: Explain This Build Output");
  await workbench.line("input: first line of the log").waitFor();
});
