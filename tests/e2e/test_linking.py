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


@pytest.mark.parametrize("rule", ["cuda-in-cpp-file", "duplicate-symbol", "layout-mismatch", "undefined-symbol"])
def test_examples_of_several_files_are_what_nvcc_and_cudals_say(run, project, rule):
    for example, expected in zip(
        re.findall(r"```cuda\n(.*?)```", run("rules", rule).stdout, re.DOTALL), [[rule], []], strict=True
    ):
        parts = ["main.cu", *re.split(r"//--- (.*)\n", example)]
        case = Case(rule, files=dict(zip(parts[::2], parts[1::2])))
        case.write(project.root)
        assert [found[2] for found in findings(run)] == expected
        assert case.compile(project.root)[0] == (not expected or rule == "layout-mismatch")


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


@pytest.mark.parametrize("main, clashes", [("src/main.cu", True), ("tools/probe/main.cu", False)])
def test_takes_no_distant_units_for_the_program_of_a_sole_main(run, project, main, clashes):
    project.write(main, "int main() {}\n")
    project.write("kernels/common.cuh", "int helper() { return 1; }\n")
    for name in "ab":
        project.write(f"kernels/{name}.cu", '#include "common.cuh"\n')
    assert ("duplicate-symbol" in run("check").stdout) == clashes


@pytest.mark.parametrize("others, clashes", [(97, True), (98, False)])
def test_guesses_no_large_program(run, project, others, clashes):
    project.write("common.cuh", "int helper() { return 1; }\n")
    project.write("main.cu", "int main() {}\n")
    for name in "ab":
        project.write(f"{name}.cu", '#include "common.cuh"\n')
    for number in range(others):
        project.write(f"other{number}.cu", "")
    assert ("duplicate-symbol" in run("check", "a.cu").stdout) == clashes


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


MAIN = '#include "api.h"\nint main() { run(1.0f); }\n'
API = "void run(float x);\n"
OTHER = "void run(double x) {}\n"
TEMPLATE = "template <class T> void run(T x)"


@pytest.mark.parametrize(
    "files",
    [
        {"api.cu": OTHER, "lib/libapi.so.1": ""},
        {"api.cu": '#include "make.h"\nMAKE(r, un)\n', "make.h": "#define MAKE(a, b) void a##b(float) {}\n"},
        {"api.cu": '#define IMPL "impl.inc"\n#include IMPL\n', "impl.inc": "void run(float) {}\n"},
        {"api.cu": '#include "generated.inc"\n'},
        {"api.h": TEMPLATE + ";\n", "api.cu": TEMPLATE + " {}\nstatic void unused() { run(1.0f); }\n"},
        {"api.cu": "__attribute__((used)) inline void run(float) {}\n"},
        {"api.cu": "", "main.cu": '#include "api.h"\nint main() { return 0; run(1); }\n'},
        {"api.cu": "", "main.cu": '#include "api.h"\nint main() { switch (1) { case 2: run(1); } }\n'},
    ],
)
def test_is_silent_where_the_program_may_link(run, project, files):
    for name, text in {"main.cu": MAIN, "api.h": API, **files}.items():
        project.write(name, text)
    describe_targets(project, {"app": ["main.cu", "api.cu"]})
    assert findings(run, "main.cu") == []


def test_is_silent_about_a_source_with_two_commands(run, program):
    units = iter([[], ["-rdc=true"], ["-rdc=true"]])
    describe_targets(program, {"plain": ["scale.cu"], "app": ["main.cu", "scale.cu"]}, lambda _: next(units))
    assert findings(run, "main.cu") == []


def test_is_silent_where_unknown_flags_may_choose_the_definition(run, project):
    project.write("main.cu", MAIN)
    project.write("api.h", API)
    project.write("api.cu", OTHER)
    assert findings(run, "main.cu") == [("main.cu", 2, "undefined-symbol")]
    project.write("api.cu", "#ifndef REAL\n#define REAL double\n#endif\nvoid run(REAL x) {}\n")
    assert findings(run, "main.cu") == []


@pytest.mark.parametrize("compiler, faults", [("gcc", 1), ("g++", 0)])
def test_takes_a_c_file_for_c_only_under_a_c_compiler(run, project, compiler, faults):
    project.write("main.cu", MAIN)
    project.write("api.h", API)
    project.write("api.c", '#include "api.h"\nvoid run(float x) {}\n')
    commands = [("nvcc", "main.cu"), (compiler, "api.c")]
    entries = [{"directory": str(project.root), "file": u, "arguments": [c, "-c", u]} for c, u in commands]
    project.write("compile_commands.json", json.dumps(entries))
    assert len(findings(run, "main.cu")) == faults


@pytest.mark.parametrize(
    "files, says",
    [
        (
            {
                "src/main.cu": "__global__ void k();\nint main() { cudaLaunchKernel((void*)k, 1, 1, 0, 0, 0); }\n",
                "src/api.cu": "__global__ void k(int) {}\n",
            },
            "no unit defines 'void k()'; api.cu defines 'void k(int)'",
        ),
        (
            {
                "include/api.h": "struct S { void run(int); };\n",
                "src/main.cu": '#include "api.h"\nint main() { S().run(1); }\n',
                "src/api.cu": '#include "api.h"\nvoid run(int) {}\n',
            },
            "as it lacks the scope",
        ),
        (
            {"include/all.h": API, "src/main.cu": MAIN.replace("api.h", "all.h"), "src/api.cu": ""},
            "no unit of the program defines it",
        ),
    ],
)
def test_names_the_cause(run, project, files, says):
    for name, text in files.items():
        project.write(name, text)
    describe_targets(project, {"app": ["src/main.cu", "src/api.cu"]}, lambda _: ["-I../include"])
    assert says in run("check").stdout


def test_notices_a_response_file_and_a_deleted_definition(client, program):
    main = program.root / "main.cu"
    program.write("build/flags.rsp", "")
    describe_targets(program, {"app": ["main.cu"]}, lambda _: ["--options-file", "flags.rsp"])
    client.show(main, CALLER)
    assert summary(client.diagnostics(main)) == [(1, "needs-relocatable-code")]
    program.write("build/flags.rsp", "-rdc=true")
    client.pushed(main, lambda found: not found)
    assert client.diagnostics(main) == []
    (program.root / "scale.cu").unlink()
    assert summary(client.pushed(main, bool)) == [(1, "undefined-symbol")]


def test_infers_the_header_that_the_file_means(client, project):
    text = '#include "error.h"\n#include "config.h"\nint f() { return own_error + block_size; }\n'
    project.write("a/config.h", "const int other = 1;\n")
    project.write("b/config.h", "const int block_size = 1;\n")
    project.write("c/error.h", "const int own_error = 1;\n")
    main = project.write("src/main.cu", text)
    client.show(main, text)
    assert client.diagnostics(main) == []
    client.show(main, '#include "late.h"\n' + text)
    assert summary(client.diagnostics(main)) == [(0, "missing-include")]
    project.write("d/late.h", "")
    client.pushed(main, lambda found: not found)
