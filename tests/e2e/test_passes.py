import json
import os
import random
import shlex

import pytest
from case import load
from conftest import ROOT, summary
from lsp import Client

CASES = sorted((ROOT / "tests" / "cases").rglob("*.cu"))
SAMPLE = random.Random(1).sample(CASES, min(int(os.environ.get("CUDALS_CASE_COUNT", 30)), len(CASES)))


@pytest.mark.parametrize("path", SAMPLE, ids=lambda path: path.stem)
def test_the_first_pass_calls_for_the_host_pass_wherever_that_has_a_finding(run, project, path):
    case = load(path)
    case.write(project.root)
    found = json.loads(run("check", "-j1", "--format=json").stdout)
    places = {
        (os.path.relpath(each["file"], project.root), each["startLine"])
        for each in found
        if each["severity"] != "information"
    }
    assert places >= set(case.expects("error", "warning", "hazard"))


@pytest.mark.parametrize(
    "head, line, rule",
    [
        ("", "twice(1);", "device-call-in-host-code"),
        ("", "return 1;", "cpp-error"),
        ("#ifdef __CUDA_ARCH__\n#endif\n", "twice(1);", "device-call-in-host-code"),
        ("", "\n#ifndef __CUDA_ARCH__\nunknown();\n#endif\n", "undeclared-name"),
    ],
)
def test_an_edit_that_only_the_host_pass_rejects_is_reported_and_cleared(client, project, head, line, rule):
    text = head + "__device__ int twice(int x) {\n  return 2 * x;\n}\nvoid run() {\n  @\n}\n"
    path = project.write("a.cu", "")
    for typed, expected in [("", []), (line, [rule]), ("", [])]:
        client.show(path, text.replace("@", typed))
        assert [found["code"] for found in client.diagnostics(path)] == expected


def test_what_the_first_pass_cannot_foresee_comes_when_the_user_rests(client, project):
    project.write("side.h", "#ifdef __CUDA_ARCH__\n#define ON_HOST(code)\n#else\n#define ON_HOST(code) code\n#endif\n")
    text = '#include "side.h"\nvoid run() {\n  ON_HOST(@);\n}\n'
    client.show(path := project.write("a.cu", ""), text.replace("@", "0"))
    assert client.diagnostics(path) == []
    client.show(path, text.replace("@", "unknown()"))
    assert summary(client.pushed(path, bool)) == [(2, "undeclared-name")]


def test_units_without_workers_keep_their_findings_and_follow_a_header(cudals, project, cache, monkeypatch):
    monkeypatch.setenv("CUDALS_MEMORY_MB", "1")
    header = project.write("f.cuh", "int f();\n")
    text = '#include "f.cuh"\n__global__ void k(int* p) { *p = f(); }\n'
    paths = [project.write(f"{name}.cu", text) for name in "abcd"]
    with Client(shlex.quote(cudals), project.root, cache, pull=True) as client:
        for path in paths:
            client.show(path, text)
        assert [summary(client.diagnostics(path)) for path in paths] == [[(1, "host-call-in-device-code")]] * 4
        client.show(header, "__device__ int f();\n")
        assert [client.diagnostics(path) for path in paths] == [[]] * 4


def test_a_shared_toolkit_yields_to_a_units_own_macros_and_headers(run, project):
    project.write("a.cu", "static_assert(WIDTH == 8 && FLAG == 1);\n#ifdef GONE\n#error\n#endif\n")
    project.write("b.cu", "")
    project.write("c.cu", "")
    project.write("own/stdlib.h", "#include_next <stdlib.h>\n#define SEEN\n")
    project.write("d.cu", "#ifndef SEEN\n#error\n#endif\n")
    assert run("check", "b.cu", "c.cu", "--").returncode == 0
    assert run("check", "a.cu", "--", "-DWIDTH=8", "-DFLAG", "-DGONE", "-UGONE").stdout == ""
    assert run("check", "d.cu", "--", "-Iown").stdout == ""
