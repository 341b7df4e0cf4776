"""A kept result, on disk or in a running server, gives way to whatever changes what the unit reads."""

import shlex
import shutil

import pytest
from conftest import summary
from lsp import Client

GOOD = "#pragma once\n__device__ inline int f(int x) { return x; }\n"
BAD = GOOD.replace("__device__ ", "")
USER = "__global__ void k(int* p) { *p = f(1); }\n"
FAULT = [(1, "host-call-in-device-code")]


@pytest.fixture
def versions(project):
    project.write("good/u.h", GOOD)
    project.write("bad/u.h", BAD)
    return project.write("a.cu", f'#include "u.h"\n{USER}')


def link(project, name, target):
    (new := project.root / "new link").symlink_to(target)
    new.replace(project.root / name)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CPATH", "%s"),
        ("CPLUS_INCLUDE_PATH", "nowhere:%s"),
        ("INCLUDES", "-I%s"),
        ("SYSTEM_INCLUDES", "-isystem %s"),
        ("NVCC_APPEND_FLAGS", "-I%s"),
    ],
)
def test_the_environment_is_part_of_the_settings(run, versions, monkeypatch, variable, value):
    for folder, code in [("good", 0), ("bad", 1), ("good", 0)]:
        monkeypatch.setenv(variable, value % folder)
        assert run("check", "a.cu", "--", "-O2").returncode == code
    monkeypatch.delenv(variable)
    assert "[missing-include]" in run("check", "a.cu", "--", "-O2").stdout


def test_c_include_path_serves_open_cl(run, project, monkeypatch):
    project.write("a.cl", "#if __has_include(<u.h>)\nkernel int k() { return 1; }\n#endif\n")
    project.write("lib/u.h", "")
    assert run("check", "a.cl").returncode == 0
    monkeypatch.setenv("C_INCLUDE_PATH", "lib")
    assert run("check", "a.cl").returncode == 1


def test_cpath_stays_out_of_the_shared_toolkit(run, project, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    project.write("lib/ctype.h", "#define OWN\n#include_next <ctype.h>\n")
    for name in "abc":
        project.write(f"{name}.cu", "#ifdef OWN\n#error own\n#endif\n")
    monkeypatch.setenv("CPATH", "lib")
    assert run("check").stdout.count("error: own") == 3
    monkeypatch.delenv("CPATH")
    assert run("check").returncode == 0


@pytest.mark.parametrize(
    ("include", "flags", "links"),
    [
        ("u.h", [], {"u.h": "%s/u.h"}),
        ("u.h", [], {"u.h": "current/u.h", "current": "%s"}),
        ("current/u.h", [], {"current": "%s"}),
        ("u.h", ["-Icurrent"], {"current": "%s"}),
        ("u.h", ["-isystem", "lib"], {"lib/u.h": "../%s/u.h"}),
    ],
)
def test_a_retargeted_link_is_followed(run, client, project, versions, include, flags, links):
    (project.root / "lib").mkdir()
    versions.write_text(f'#include "{include}"\n{USER}')
    project.describe(*flags)
    for name, target in links.items():
        link(project, name, target.replace("%s", "good"))
    client.show(versions, versions.read_text())
    assert client.diagnostics(versions) == []
    assert run("check").returncode == 0
    link(project, name, target % "bad")
    assert run("check").returncode == 1
    assert summary(client.pushed(versions, bool)) == FAULT


def test_a_link_that_becomes_a_file_is_read(run, client, project, versions):
    link(project, "u.h", "good/u.h")
    client.show(versions, versions.read_text())
    assert client.diagnostics(versions) == []
    assert run("check").returncode == 0
    project.write("copy", BAD).replace(header := project.root / "u.h")
    client.show(header, BAD)
    assert run("check").returncode == 1
    assert summary(client.pushed(versions, bool)) == FAULT


def test_a_folder_that_becomes_a_link_gives_its_new_name(run, project):
    project.write("lib/u.h", "int x = unknown;\n")
    project.write("a.cu", '#include "lib/u.h"\n')
    assert run("check").stdout.startswith("lib/u.h:1")
    shutil.move(project.root / "lib", project.root / "moved")
    link(project, "lib", "moved")
    assert run("check").stdout.startswith("moved/u.h:1")


@pytest.mark.parametrize("name", ["../library/include/new.h", "../library/include/sub/new.h", "../other/new.h"])
def test_a_header_that_appears_outside_the_build_is_noticed(run, project, monkeypatch, name):
    for folder in ("library/include", "other"):
        project.write(f"../{folder}/old.h", "")
    monkeypatch.setenv("CPLUS_INCLUDE_PATH", "../library/include:../other")
    project.write("a.cu", "#if __has_include(<new.h>) || __has_include(<sub/new.h>)\n#error found\n#endif\n")
    assert run("check").returncode == 0
    project.write(name, "")
    assert run("check").returncode == 1


def test_the_outline_of_a_closed_file_follows_a_link(cudals, project, cache):
    for name in ("one", "two"):
        project.write(f"{name}.h", f"#define NAME kernel_{name}\n")
    project.write("a.cu", '#define HEADER "u.h"\n#include HEADER\n__global__ void NAME() {}\n')

    def kernels(client):
        return [each["name"] for each in client.request("workspace/symbol", {"query": "kernel_"})]

    for first, second in [("one", "two"), ("one", "one")]:
        link(project, "u.h", f"{first}.h")
        with Client(shlex.quote(cudals), project.root, cache, pull=True) as client:
            assert kernels(client) == [f"kernel_{first}"]
            link(project, "u.h", f"{second}.h")
            assert kernels(client) == [f"kernel_{second}"]


def test_a_link_fault_does_not_outlive_its_settings(client, project):
    project.write("f.cu", "__device__ int f(int x) { return x; }\n")
    path = project.write("a.cu", f"__device__ int f(int);\n{USER}int main() {{}}\n")
    project.describe(units=("a.cu", "f.cu"))
    client.show(path, path.read_text())
    assert summary(client.diagnostics(path)) == [(1, "needs-relocatable-code")]
    project.describe("-rdc=true", units=("a.cu", "f.cu"))
    seen = []
    client.pushed(path, lambda found: seen.extend(found) or not found)
    assert {found["code"] for found in seen} <= {"needs-relocatable-code"}
    assert client.diagnostics(path) == []


@pytest.mark.parametrize("change", ["link", "new header"])
def test_a_server_watches_the_search_path_outside_the_workspace(client, project, versions, change):
    for folder in ("first", "second"):
        project.write(f"../{folder}/other.h", "")
    link(project, "../second/u.h", project.root / "good/u.h")
    project.describe("-I../first", "-I../second")
    client.show(versions, versions.read_text())
    assert client.diagnostics(versions) == []
    link(project, "../second/u.h" if change == "link" else "../first/u.h", project.root / "bad/u.h")
    assert summary(client.pushed(versions, bool)) == FAULT
