import json
import os
import random
import re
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


SIDES = """#ifdef __CUDA_ARCH__
#define ON_HOST(code)
inline void onlyForDevice() {}
#else
#define ON_HOST(code) code
#define forgotten unknown
#endif
template <class T> void differs() { ON_HOST(T::missing()); }
"""


@pytest.mark.parametrize("typed", ["ON_HOST(unknown())", "onlyForDevice()", "differs<int>()", "int forgotten, unknown"])
def test_an_edit_that_reaches_code_for_one_side_calls_for_the_other(client, project, typed):
    project.write("side.h", SIDES)
    text = '#include "side.h"\nvoid run() {\n  @;\n}\n'
    client.show(path := project.write("a.cu", ""), text.replace("@", "0"))
    assert client.diagnostics(path) == []
    client.show(path, text.replace("@", typed))
    assert [found["severity"] for found in client.diagnostics(path)] == [1]


def test_what_the_first_pass_cannot_foresee_comes_when_the_user_rests(client, project):
    project.write("side.h", "void take(int);\n#ifdef __CUDA_ARCH__\nvoid take(int*);\n#endif\n")
    text = '#include "side.h"\nvoid run(int* p) {\n  take(@);\n}\n'
    client.show(path := project.write("a.cu", ""), text.replace("@", "*p"))
    assert client.diagnostics(path) == []
    client.show(path, text.replace("@", "p"))
    assert [line for line, _ in summary(client.pushed(path, bool))] == [2]


TARGETS = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in (75, 80, 86, 90)]


@pytest.mark.parametrize(
    "source, passes",
    [
        ("// __CUDA_ARCH__ >= 800\n#include <cassert>\n__global__ void k(int* p) { assert(*p); }", "75"),
        ("#ifdef __CUDA_ARCH__\n#endif", "75"),
        ("#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 300\n#endif", "75"),
        ("#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ > 800)\n#endif", "75 86"),
        ("#define AMPERE 800\n#if __CUDA_ARCH__ == AMPERE\n#endif", "75 80 86"),
        ("#if __CUDA_ARCH__ >= 800\n#if __CUDA_ARCH__ >= 900\n#endif\n#endif", "75 80 90"),
        ("#if __CUDA_ARCH__ < 800\n#elif __CUDA_ARCH__ < 860\n#endif", "75 80 86"),
        ("#define JOIN(a, b) a##b\n#if JOIN(__CUDA, _ARCH__) >= 900\n#endif", "75 80 86 90"),
        ("constexpr int arch = 0\n#ifdef __CUDA_ARCH__\n+ __CUDA_ARCH__\n#endif\n;", "75 80 86 90"),
    ],
)
def test_the_preprocessor_decides_which_targets_get_a_pass(run, project, source, passes):
    project.write("a.cu", source + "\n")
    project.describe(*TARGETS)
    (row,) = [line for line in run("doctor", "a.cu").stdout.splitlines() if line.startswith("passes")]
    assert re.findall(r"sm_(\d+)", row.split("(")[0]) == passes.split()


@pytest.mark.parametrize("jobs", ["-j1", "-j8"])
@pytest.mark.parametrize(
    "condition", ["!ON_GPU", "!JOIN(__CUDA, _ARCH__)", "defined(LIB_HOST)", "LIB_LEVEL == 2", "JOIN(LIB_, LEVEL) == 1"]
)
def test_no_macro_hides_a_pass(run, project, jobs, condition):
    project.write(
        "lib/lib.h",
        "#ifndef __CUDA_ARCH__\n#define LIB_HOST\n#elif __CUDA_ARCH__ >= 900\n#define LIB_LEVEL 2\n"
        "#elif __CUDA_ARCH__ >= 860\n#define LIB_LEVEL 1\n#endif\n",
    )
    for name in "abc":
        body = f"#if {condition}\n  unknown();\n#endif\n"
        project.write(f"{name}.cu", f"#include <lib.h>\n#define JOIN(a, b) a##b\nvoid {name}() {{\n{body}}}\n")
    done = run("check", jobs, "--", "-DON_GPU=__CUDA_ARCH__", "-isystem", "lib", *TARGETS)
    assert done.stdout.count("[undeclared-name]") == 3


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


STATEMENTS = [
    "for (int i = 0; i < 4; ++i) { if (i > 1) { float t[2] = {1, 2}; (void)fmaxf(t[0], t[1]); } }",
    "auto f = [&](int j) { return float2{p[j], 1}; }; switch (n) { case 1: p[0] = f(n).x; break; }",
    'do { printf("%d {", n); } while (n < 0); struct Pair { int a, b; } q{1, 2}; /* done */',
    "while (n > p[min(n, 3)]) p[0] += static_cast<float>(sizeof(float2{1, 2}) + n--); int m[2][1] = {{1}, {2}};",
]


@pytest.mark.parametrize("rest", ["", "  return;\n", "  if (n) {\n    p[n] = 0;\n  }\n"])
@pytest.mark.parametrize("statement", STATEMENTS)
def test_half_written_code_neither_hides_nor_adds_findings_elsewhere(client, project, statement, rest):
    path = project.root / "a.cu"
    for keys in range(len(statement) + 1):
        if "/*" in statement[:keys] and "*/" not in statement[:keys]:
            continue
        head = f"int host();\n__device__ void typed(float* p, int n) {{\n  {statement[:keys]}\n{rest}}}\n"
        client.show(path, head + "__global__ void k(float* p) {\n  typed(p, host());\n}\n")
        below = [found for found in summary(client.diagnostics(path)) if found[0] >= head.count("\n")]
        assert below == [(head.count("\n") + 1, "host-call-in-device-code")], statement[:keys]
