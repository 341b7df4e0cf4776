import json
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import ROOT, summary
from lsp import Client, apply_edits
from test_server import WRONG, actions_at
from workers import all_end, signal_workers

EXPECTED = [(1, "host-call-in-device-code")]
ENDLESS = """template <class> struct A; template <class> struct B;
template <int N, class T> struct X : X<N - 1, A<T>>, X<N - 1, B<T>> {};
template <class T> struct X<0, T> {};
X<60, int> x;
"""
BOMB = "#define M0 x x\n" + "".join(f"#define M{i} M{i - 1} M{i - 1}\n" for i in range(1, 40)) + "M39\n"


def test_replayed_typing_ends_as_a_fresh_process_does(cudals):
    files = [ROOT / "tests/frontend/edited.cu", ROOT / "tests/cases/hazards/through-error-checks-and-helpers.cu"]
    command = [sys.executable, ROOT / "tests/tools/replay", *files, "--server", shlex.quote(cudals), "--edits=400"]
    assert subprocess.run(command, cwd=ROOT / "examples", check=False).returncode == 0


def test_a_stopped_worker_is_replaced(client, project):
    path = project.write("a.cu", "")
    client.show(path, "")
    client.diagnostics(path)
    signal_workers(client, signal.SIGSTOP)
    client.show(path, WRONG)
    assert summary(client.diagnostics(path)) == EXPECTED


@pytest.mark.parametrize("state", [signal.SIGCONT, signal.SIGSTOP], ids=["running", "stopped"])
def test_no_worker_outlives_a_killed_server(client, project, state):
    client.show(project.root / "a.cu", WRONG)
    client.diagnostics(project.root / "a.cu")
    started = signal_workers(client, state)
    client.process.kill()
    assert all_end(started)


@pytest.mark.parametrize(
    "text, limit, cause",
    [
        ("int x = " + "!" * 2_000_000 + "1;\n", {}, "crashed"),
        (ENDLESS, {"CUDALS_PARSE_SECONDS": "4"}, "did not finish in 4 seconds"),
        (BOMB, {"CUDALS_PARSE_MB": "400"}, "more than 400 MiB"),
    ],
    ids=["crash", "hang", "memory"],
)
def test_text_that_defeats_the_parser_gets_one_finding(cudals, project, cache, monkeypatch, text, limit, cause):
    if cause.endswith("MiB") and "ASAN_OPTIONS" in os.environ:
        pytest.skip("AddressSanitizer rules out a cap on memory")
    for name, value in limit.items():
        monkeypatch.setenv(name, value)
    bad, good = project.root / "bad.cu", project.root / "good.cu"
    with Client(shlex.quote(cudals), project.root, cache, pull=True) as client:
        client.show(bad, text)
        [found] = client.diagnostics(bad)
        assert found["code"] == "not-checked"
        assert cause in found["message"]
        for path in (good, bad):
            client.show(path, WRONG)
            assert summary(client.diagnostics(path)) == EXPECTED


def test_an_edit_ends_the_work_on_text_that_hangs(client, project):
    path = project.root / "a.cu"
    client.show(path, ENDLESS)
    time.sleep(1)
    client.show(path, WRONG)
    assert summary(client.diagnostics(path)) == EXPECTED


@pytest.mark.parametrize(
    "text, says",
    [
        ('#include "a.cu"\n#include "a.cu"\n', "nested too deeply"),
        ("template <int N> struct R : R<N + 1> {};\nR<0> r;\n", "exceeded maximum depth"),
        ("int x = " + "(" * 5000 + "1" + ")" * 5000 + ";\n", "nesting level exceeded"),
    ],
    ids=["includes", "templates", "brackets"],
)
def test_endless_nesting_is_an_error(run, project, text, says):
    project.write("a.cu", text)
    done = run("check")
    assert done.returncode == 1
    assert says in done.stdout


def check_with(cudals, project, cache, **more):
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache), **more}
    done = subprocess.run([cudals, "check"], cwd=project.root, env=environment, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


def overwrite_unnoticed(path, data):
    before = path.stat()
    # In place, so that a server never sees the file empty.
    with path.open("r+b") as file:
        file.write(data)
        file.truncate()
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_no_state_of_the_cache_changes_a_result(cudals, project, tmp_path):
    for name in "abc":
        project.write(f"{name}.cu", WRONG)
    cache, chance = tmp_path / "cache", random.Random(1)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: check_with(cudals, project, cache), range(2))
    assert first == second
    assert first[1].count(b"error:") == 3
    damages = [
        lambda data: data[: len(data) // 2],
        lambda data: data[: len(data) // 4] + chance.randbytes(len(data) // 4) + data[len(data) // 4 * 2 :],
    ]
    for damage in damages:
        for endings in ((".unit", ".pch"), (".unit", ".inputs")):
            entries = [entry for entry in (cache / "cudals").iterdir() if entry.suffix in endings]
            assert {entry.suffix for entry in entries} == set(endings)
            for entry in entries:
                overwrite_unnoticed(entry, damage(entry.read_bytes()))
            assert check_with(cudals, project, cache) == first
    assert check_with(cudals, project, project.root / "a.cu" / "no folder") == first
    assert check_with(cudals, project, tmp_path / "full", CUDALS_CACHE_MB="0") == first
    assert not list(tmp_path.glob("full/*/*"))


@pytest.mark.parametrize("options", ["size=4k", "size=1m", "ro"])
def test_a_full_or_read_only_disk_under_the_cache_changes_no_result(cudals, project, tmp_path, options):
    for name in "abc":
        project.write(f"{name}.cu", WRONG)
    (disk := tmp_path / "disk").mkdir()
    mount = f'mount -t tmpfs -o {options} tmpfs "$0" && "$@"'
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, disk]
    if subprocess.run([*mounted, "true"], check=False).returncode != 0:
        pytest.skip("this system allows no private mounts")
    twice = ["sh", "-c", '"$0" check >/dev/null 2>&1; "$0" check', cudals]
    environment = {**os.environ, "XDG_CACHE_HOME": str(disk)}
    done = subprocess.run([*mounted, *twice], cwd=project.root, env=environment, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == check_with(cudals, project, tmp_path / "cache")


def test_a_toolkit_that_is_upgraded_in_place_is_read_again(cudals, client, project, cache, tmp_path):
    installed = Path(shutil.which("nvcc")).resolve().parents[1]
    headers = next(installed.glob("**/include/cuda_runtime.h")).parent
    toolkit = shutil.copytree(headers, tmp_path / "toolkit/include", ignore=shutil.ignore_patterns("cccl"))
    project.write("cudals.yaml", f"toolkit: {toolkit.parent}\n")
    for name in "abc":
        path = project.write(f"{name}.cu", "int x = cudaNewFeature;\n")
    client.show(path, path.read_text())
    assert summary(client.diagnostics(path)) == [(0, "undeclared-name")]
    assert check_with(cudals, project, cache)[1].count(b"error:") == 3
    with (toolkit / "cuda_runtime_api.h").open("a") as header:
        header.write("#define cudaNewFeature 1\n")
    assert check_with(cudals, project, cache)[0] == 0
    assert client.pushed(path, lambda found: not found) == []


@pytest.mark.parametrize("option", ["-I", "-isystem"])
def test_a_header_that_keeps_its_size_and_time_is_read_again(cudals, client, project, cache, option):
    header = project.write("lib/f.h", "__device__ int f();\n")
    path = project.write("a.cu", "#include <f.h>\n__global__ void k(int* p) { *p = f(); }\n")
    project.describe("-rdc=true", option, "lib")
    client.show(path, path.read_text())
    assert client.diagnostics(path) == []
    assert check_with(cudals, project, cache)[0] == 0
    overwrite_unnoticed(header, b"  __host__ int f();\n")
    assert check_with(cudals, project, cache)[0] == 1
    assert summary(client.pushed(path, bool)) == EXPECTED


@pytest.mark.parametrize("hider", ["f.h", "first/f.h", "first/sub/g.h", "first/optional.h", "first/ctype.h"])
def test_a_header_that_appears_before_another_is_read(cudals, client, project, cache, hider):
    for name in ("second/f.h", "second/sub/g.h", "first/other.h"):
        project.write(name, "")
    includes = '#include "f.h"\n#include <sub/g.h>\n#if __has_include(<optional.h>)\n#include <optional.h>\n#endif\n'
    for name in "abc":
        path = project.write(f"{name}.cu", includes)
    project.describe("-Ifirst", "-Isecond", units=("a.cu", "b.cu", "c.cu"))
    client.show(path, includes)
    assert client.diagnostics(path) == []
    assert check_with(cudals, project, cache)[0] == 0
    project.write(hider, "#error from the other branch\n")
    assert b"from the other branch" in check_with(cudals, project, cache)[1]
    assert "from the other branch" in str(client.pushed(path, bool))


def test_the_built_ins_on_offer_do_not_depend_on_the_cache(cudals, project, tmp_path):
    project.write("a.cu", "#if __has_builtin(__make_unsigned)\n__make_unsigned(int) x;\n#endif\n")
    assert check_with(cudals, project, tmp_path / "empty")[0] == 0


def test_another_build_of_cudals_keeps_to_its_own_entries(cudals, project, tmp_path):
    project.write("a.cu", WRONG)
    shutil.copy(cudals, tmp_path / "cudals")
    for name in ("resources", "cuda"):
        (tmp_path / name).symlink_to(Path(cudals).with_name(name))
    assert check_with(cudals, project, tmp_path / "cache") == check_with(
        tmp_path / "cudals", project, tmp_path / "cache"
    )
    assert len(list(tmp_path.glob("cache/cudals/*.unit"))) == 2


def test_nothing_that_a_project_names_is_run_or_written(run, project):
    for name in ("nvcc", "g++"):
        project.write(f"bin/{name}", f'#!/bin/sh\ntouch "{project.root}/ran"\n').chmod(0o755)
    project.write("a.cu", WRONG)
    words = shlex.split(
        "bin/nvcc -ccbin bin/g++ -o out.o -MD -MF out.d --keep -Xcompiler -fplugin=p.so,-save-temps,-Wp,-MD,dep "
        "-Xclang -load -Xclang p.so -fmodules-cache-path=modules --config=x.cfg -c a.cu && bin/g++"
    )
    project.write("compile_commands.json", json.dumps([{"directory": ".", "file": "a.cu", "arguments": words}]))
    before = set(project.root.rglob("*"))
    assert "[host-call-in-device-code]" in run("check").stdout
    assert run("doctor", "a.cu").returncode == 0
    assert set(project.root.rglob("*")) == before


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("lead", ["\t\t", "/* 😀 漢字 é */ ", "\ufeff"])
def test_ranges_and_fixes_hold_for_files_as_people_save_them(client, project, ending, lead):
    line = lead + "int f() { return 1; } __global__ void k(int* p) { *p = f(); }"
    project.write("real/a.cu", "")
    (project.root / "link 100% 漢").symlink_to("real")
    path = project.root / "link 100% 漢" / "a.cu"
    client.show(path, line + ending)
    [found] = client.diagnostics(path)
    assert found["range"]["start"]["character"] == len(line[: line.rindex("f()")].encode("utf-16-le")) // 2
    [change] = actions_at(client, path, found)[0]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": path.as_uri(), "version": 1}
    assert apply_edits(line + ending, change["edits"]) == line.replace("int f", "__device__ int f") + ending


def test_a_fix_follows_a_header_that_has_just_been_written(client, project):
    header = project.write("f.h", "int f() { return 1; }\n")
    path = project.write("a.cu", '#include "f.h"\n__global__ void k(int* p) { *p = f(); }\n')
    client.show(path, path.read_text())
    [found] = client.diagnostics(path)
    header.write_text("// moved\n" + header.read_text())
    [change] = actions_at(client, path, found)[0]["edit"]["documentChanges"]
    assert apply_edits(header.read_text(), change["edits"]) == "// moved\n__host__ __device__ int f() { return 1; }\n"
