import json
import os
import re
import shlex
import subprocess
import time

import pytest
from case import Case
from conftest import summary
from lsp import Client

CALLER = '#include "scale.cuh"\n__global__ void k(float* p) { *p = scale(*p); }\nint main() {}\n'
DEFINITION = "__device__ float scale(float x) { return x; }\n"


def describe_targets(project, targets, flags=lambda unit: ["-rdc=true"]):
    entries = [
        {
            "directory": str(project.root / "build"),
            "file": f"../{unit}",
            "arguments": ["nvcc", *flags(unit), "-c", f"../{unit}", "-o", f"CMakeFiles/{target}.dir/{unit}.o"],
        }
        for target, units in targets.items()
        for unit in units
    ]
    project.write("build/compile_commands.json", json.dumps(entries))


@pytest.fixture
def program(project):
    project.write("scale.cuh", "__device__ float scale(float x);\n")
    project.write("main.cu", CALLER)
    project.write("scale.cu", DEFINITION)
    describe_targets(project, {"app": ["main.cu", "scale.cu"]})
    return project


def findings(run, *words):
    return [
        (f["file"].split("/")[-1], f["startLine"], f["rule"])
        for f in json.loads(run("check", "--format=json", *words).stdout)
    ]


@pytest.mark.parametrize("rule", ["cuda-in-cpp-file", "duplicate-symbol", "undefined-symbol"])
def test_examples_of_several_files_are_what_nvcc_and_cudals_say(run, project, rule):
    for example, expected in zip(
        re.findall(r"```cuda\n(.*?)```", run("rules", rule).stdout, re.DOTALL), [[rule], []], strict=True
    ):
        parts = ["main.cu", *re.split(r"//--- (.*)\n", example)]
        case = Case(rule, files=dict(zip(parts[::2], parts[1::2])))
        case.write(project.root)
        assert [found[2] for found in findings(run)] == expected
        assert case.compile(project.root)[0] == (not expected)


def test_says_where_the_definition_is_when_either_unit_lacks_rdc(run, program):
    assert run("check").returncode == 0
    for lacking, rule in [("main.cu", "needs-relocatable-code"), ("scale.cu", "undefined-symbol")]:
        describe_targets(
            program, {"app": ["main.cu", "scale.cu"]}, lambda unit, lacking=lacking: ["-rdc=true"] * (unit != lacking)
        )
        assert findings(run, "main.cu") == [("main.cu", 2, rule)]
        assert "scale.cu:1:18: note: it is defined here" in run("check", "main.cu").stdout


def test_takes_a_definition_from_a_library_but_not_from_another_executable(run, program):
    describe_targets(program, {"app": ["main.cu"], "other": ["scale.cu"]})
    assert findings(run) == []
    program.write("scale.cu", DEFINITION + "int main() {}\n")
    assert findings(run) == [("main.cu", 2, "undefined-symbol")]


@pytest.mark.parametrize(
    "name, text",
    [
        ("unlisted.cu", "#ifdef UNKNOWN\n" + DEFINITION + "#endif\n"),
        ("libscale.a", ""),
        ("scale.ptx", ".func scale"),
        ("scale.cu", '#include "absent.h"\n' + DEFINITION),
    ],
)
def test_is_silent_where_it_cannot_see_the_definition(run, program, name, text):
    program.write("scale.cu", "")
    assert findings(run, "main.cu") == [("main.cu", 2, "undefined-symbol")]
    program.write(name, text)
    assert findings(run, "main.cu") == []


def test_is_silent_where_the_program_is_unknown(run, project):
    project.write("clear.cuh", "__global__ void clear() {}\n")
    for name in ("a.cu", "b.cu"):
        project.write(name, '#include "clear.cuh"\nint main() {}\n')
    project.describe(units=("a.cu", "b.cu"))
    assert findings(run) == []
    project.write("b.cu", '#include "clear.cuh"\n')
    assert findings(run) == [("clear.cuh", 1, "duplicate-symbol")]


def test_follows_other_units_on_disk_and_in_the_editor(client, program):
    main, scale = program.root / "main.cu", program.root / "scale.cu"
    client.show(main, CALLER)
    assert client.diagnostics(main) == []
    scale.write_text(DEFINITION.replace("float x", "double x"))
    assert summary(client.pushed(main, bool)) == [(1, "undefined-symbol")]
    client.show(scale, DEFINITION)
    assert client.diagnostics(main) == []
    client.notify("textDocument/didClose", {"textDocument": {"uri": scale.as_uri()}})
    assert summary(client.diagnostics(main)) == [(1, "undefined-symbol")]


def test_reads_closed_units_with_the_unsaved_header(client, program):
    header = "using real = float;\n__device__ float scale(real x);\n"
    path = program.write("scale.cuh", header)
    program.write("scale.cu", '#include "scale.cuh"\n' + DEFINITION.replace("float x", "real x"))
    client.show(program.root / "main.cu", CALLER)
    for text in (header, header.replace("= float", "= double")):
        client.show(path, text)
        assert client.diagnostics(program.root / "main.cu") == []


def test_indexes_in_the_background_for_the_command_line_too(cudals, program, tmp_path):
    with Client(shlex.quote(cudals), program.root, tmp_path / "cache", pull=True) as client:
        client.show(program.root / "scale.cu", DEFINITION)
        deadline = time.monotonic() + 120
        while len(list(tmp_path.glob("cache/cudals/*.unit"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.1)
    records = {path: path.stat().st_ino for path in tmp_path.glob("cache/cudals/*.unit")}
    assert len(records) == 2

    def rewritten():
        subprocess.run(
            [cudals, "check"],
            cwd=program.root,
            env={**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")},
            check=True,
        )
        return sum(records.get(path) != path.stat().st_ino for path in tmp_path.glob("cache/cudals/*.unit"))

    program.write("scale.cu", DEFINITION)
    assert rewritten() == 0
    program.write("scale.cuh", "__device__ float scale(float);\n")
    assert rewritten() == 1
