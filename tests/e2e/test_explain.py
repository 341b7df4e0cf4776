import os
import random
import re
import subprocess
import textwrap

import pytest
from case import load_all
from conftest import ROOT

ATAN2 = (
    r'1>C:\work\psi.cu(2): error : calling a __host__ function("atan2<int, int> ") from a __global__ '
    'function("CalcPsi") is not allowed'
)
MSB3721 = r'1>C:\CUDA 4.0.targets(352,9): error MSB3721: The command ""nvcc.exe" psi.cu" exited with code 2.'


@pytest.fixture
def explain(cudals, project):
    def run(log, expected=0):
        log = log if isinstance(log, bytes) else log.encode()
        done = subprocess.run([cudals, "explain", "-"], cwd=project.root, input=log, capture_output=True, check=False)
        assert done.returncode == expected
        return done.stdout.decode(errors="replace")

    return run


@pytest.mark.parametrize(
    "log, says",
    [
        ("Error: External calls are not supported (found non-inlined call to _Znwm)", "'new'.*older than sm_20"),
        ("Error: External calls are not supported (found non-inlined call to _Z5scalef)", r"calls 'scale\(float\)'"),
        ("ptxas fatal   : Unresolved extern function '_Z5scalef'", r"calls 'scale\(float\)'.*-rdc=true"),
        (f"{ATAN2}\r\n{MSB3721}", "only for float and for double.*MSB3721.* only says"),
        (
            "error C2065: '_ZZ14generic_kernelI9gpu_adderEvPfS1_iEs' : undeclared identifier",
            "string literal.*emulation",
        ),
        ("Not-inlined non-intrinsic function calls not supported yet : __dot_4f", "OpenCL kernel calls '__dot_4f'"),
        ("_Z4fillIfEvPT_", r"is void fill<float>\(float\*\)"),
        ("?scale@@YAMM@Z", r"is float __cdecl scale\(float\)"),
    ],
)
def test_makes_sense_of(explain, log, says):
    assert re.search(says, explain(log), re.DOTALL)


@pytest.mark.parametrize("width", [40, 57, 80, 120])
def test_reads_wrapped_lines_and_points_at_the_source(explain, project, width):
    project.write("src/psi.cu", "__global__ void CalcPsi(float* p) {\n  *p = atan2(1, 2);\n}\n")
    for lines in (textwrap.wrap(ATAN2, width), [ATAN2[i : i + width] for i in range(0, len(ATAN2), width)]):
        assert "src/psi.cu:2: *p = atan2(1, 2);" in explain("\r\n".join(lines).encode("utf-16"))


def test_merges_repeats_and_finds_the_call(explain, project):
    project.write("a.cu", "__device__ float scale(float);\n__global__ void k(float* p) { *p = scale(*p); }\n")
    output = explain("\x1b[1mptxas fatal   : Unresolved extern function '_Z5scalef'\x1b[0m\n" * 3)
    assert (output.count("cause"), output.count("(3 times)")) == (1, 1)
    assert re.search(r"used +a.cu:2:.*\n +declared +a.cu:1:", output)


def test_says_when_it_recognises_nothing(explain, run):
    for log in ("", "all is well\n", MSB3721, "a.cu(1): error: something new"):
        assert "recognises nothing" in explain(log, expected=1)
    assert run("explain", "_Z5scalef").stdout == "_Z5scalef is scale(float)\n"
    assert run("explain", "absent.log").returncode == 2


FAILING = [case for case in load_all([ROOT / "tests" / "cases"]) if case.expects("error")]
COUNT = min(int(os.environ.get("CUDALS_CASE_COUNT", "12")), len(FAILING))


@pytest.mark.parametrize("case", random.Random(7).sample(FAILING, COUNT), ids=lambda case: case.name)
def test_accounts_for_what_nvcc_says_of_a_case(explain, project, run, case):
    case.write(project.root)
    project.write("build.log", case.compile(project.root)[1])
    output = run("explain", "build.log").stdout
    # Errors of plain C++ are listed as they are.
    assert "  cause " in output or "no explanation for:\n  " in output
    assert "'_Z" not in output
    for rule in re.findall(r"cudals rules (\S+)", output):
        assert run("rules", rule).returncode == 0


def test_keeps_messages_apart_and_the_users_names_from_the_runtimes(explain):
    output = explain("a.cu(1): error: something new\nk.o: undefined reference to `cuda_add(float*)'\n")
    assert "defines 'cuda_add(float*)'" in output
    assert "no explanation for:\n  a.cu(1): error: something new\n" in output
