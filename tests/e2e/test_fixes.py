"""What `--fix` applies keeps every configuration building, and every result the same."""

import json
import os
import resource
import subprocess

import pytest
from lsp import apply_edits
from test_server import actions_at

HELPER = "int f(int x) { return x + 1; }\n"
KERNEL = "__global__ void k(int* p) { *p = f(1); }\n"
BOTH = "__host__ __device__ "
GUARDED = "#ifdef __CUDACC__\n#define HD __host__ __device__\n#else\n#define HD\n#endif\n"
SHARED = {"a.cu": '#include "u.h"\n' + KERNEL, "m.cpp": '#include "u.h"\nint main() { return f(-1); }\n'}
TYPED = "__global__ void k(__half* p) {}\n"
FP16 = "#include <cuda_fp16.h>\n"


def builds(project, *command):
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def database_of(project, commands):
    entries = [{"directory": str(project.root), "file": name, "command": line} for name, line in commands.items()]
    return {"compile_commands.json": json.dumps(entries)}


@pytest.fixture
def fix(run, project):
    """Writes the files, fixes a.cu, and returns the exit code with the texts that have changed."""

    def apply(files, *flags):
        paths = {name: project.write(name, text) for name, text in files.items()}
        status = run("check", "--fix", "a.cu", *(["--", *flags] if flags else [])).returncode
        return status, {name: text for name, path in paths.items() if (text := path.read_text()) != files[name]}

    return apply


@pytest.fixture
def offers(client, project):
    """The texts that the quick fixes of the first finding in a.cu would give a file."""

    def texts(files, name, encoding="utf-8"):
        paths = {each: project.write(each, text.encode(encoding)) for each, text in files.items()}
        client.show(unit := paths["a.cu"], files["a.cu"])
        actions = actions_at(client, unit, client.diagnostics(unit)[0])
        changes = [change for action in actions for change in action["edit"]["documentChanges"]]
        return [apply_edits(files[name], c["edits"]) for c in changes if c["textDocument"]["uri"].endswith(name)]

    return texts


HOST_CALLERS = {
    "another unit": ("", {"m.cu": "int f(int);\nint main() { return f(1); }\n"}),
    "a C++ unit": ("", {"src/m.cpp": "int f(int);\nint (*pointer)(int) = f;\n"}),
    "a public header": ("", {"api.h": "int f(int);\n"}),
    "a unit that includes this one": ("", {"test.cu": '#include "a.cu"\nint main() { return f(1); }\n'}),
    "an assertion": ("#include <cassert>\nint main() { assert(f(1) == 2); }\n", {}),
    "an inactive branch": ("#ifdef TEST\nint main() { return f(1); }\n#endif\n", {}),
    "an inactive header": ('#ifdef TEST\n#include "t.inc"\n#endif\n', {"t.inc": "int two = f(1);\n"}),
    "a macro": ("#define TWO f(1)\n", {}),
    "a dropped argument": ("#define LOG(x)\nint main() { LOG(f(1)); }\n", {}),
}


@pytest.mark.parametrize("caller", HOST_CALLERS)
def test_keeps_the_host_side_for(fix, caller):
    rest, others = HOST_CALLERS[caller]
    text = HELPER + KERNEL + rest
    assert fix({"a.cu": text, **others}, "-DNDEBUG") == (0, {"a.cu": BOTH + text})


def test_keeps_the_host_side_for_a_pasted_name(fix):
    text = "int add_one(int x) { return x + 1; }\n__global__ void k(int* p) { *p = add_one(1); }\n"
    other = "#define RUN(n) int add_##n(int); int result = add_##n(1);\nRUN(one)\n"
    assert fix({"a.cu": text, "m.cu": other}) == (0, {"a.cu": BOTH + text})


def test_keeps_the_host_side_of_an_operator_for_an_inactive_branch(fix):
    text = "V operator-(V v) { return v; }\n__global__ void k(V* p) { *p = -*p; }\n#if TEST\nV v = -V();\n#endif\n"
    assert fix({"a.cu": "struct V {};\n" + text}) == (0, {"a.cu": "struct V {};\n" + BOTH + text})


def test_keeps_the_host_side_of_a_function_with_a_branch_for_each(fix, project):
    text = "int f(int x) {\n#ifdef __CUDA_ARCH__\nreturn __popc(x);\n#else\nreturn __builtin_popcount(x);\n#endif\n}\n"
    text += KERNEL + "int main() { return f(0); }\n"
    assert fix({"a.cu": text}) == (0, {"a.cu": BOTH + text})
    builds(project, "nvcc", "-c", "a.cu")


def test_drops_the_host_side_that_only_kernels_could_use(fix):
    header = "inline int f(int x) { return x + threadIdx.x; }\n"
    unit = '#include "u.cuh"\n' + KERNEL
    assert fix({"u.cuh": header, "a.cu": unit, "b.cu": unit}) == (0, {"u.cuh": "__device__ " + header})


def test_takes_neutral_code_of_other_configurations_along(fix):
    text = "int f(int x) {\nassert(x > 0);\n#if FAST\nreturn x << 1;\n#endif\nreturn 2 * x;\n}\n" + KERNEL
    head = "#include <cassert>\n"
    assert fix({"a.cu": head + text}, "-DNDEBUG") == (0, {"a.cu": head + BOTH + text})


INCLUDER = '#include "u.h"\n' + KERNEL
TEMPLATE = "template <class T> T f(T x) { return x + x; }\n"
LOWER = "#include <algorithm>\n"
LOW = "__device__ T f(T x) { return std::min(x, x); }\n"
DOUBTFUL = {
    "host code in an inactive branch": "int f(int x) {\n#ifdef LOG\nputs(0);\n#endif\nreturn x; }\n" + KERNEL,
    "host code for another target": "int f(int x) {\n#if __CUDA_ARCH__ > 800\nthrow 1;\n#endif\nreturn x; }\n" + KERNEL,
    "host code in an assertion": "#include <cassert>\nbool ok();\nint f(int x) { assert(ok()); return x; }\n" + KERNEL,
    "host code in another definition of a macro": "#ifdef DEBUG\n#define LOG(x) throw x\n#else\n#define LOG(x)\n"
    "#endif\n#define TRACE LOG(1)\nint f(int x) { TRACE; return x; }\n" + KERNEL,
    "a callee that another configuration has on the host": "#ifndef CPU\n__device__ int g() { return 1; }\n#else\n"
    "int g() { return 2; }\n#endif\nint f(int) { return g(); }\n" + KERNEL,
    "another definition": f"#ifdef OLD\n{HELPER}#else\n{HELPER}#endif\n" + KERNEL,
    "device code that another unit calls": {
        "a.cu": "int f(int x) { return __popc(x); }\n" + KERNEL,
        "m.cpp": "int f(int);\nint main() { return f(1); }\n",
    },
    "an override in another unit": {
        "u.h": "struct A { virtual int f() { return 0; } };\n",
        "a.cu": '#include "u.h"\n__global__ void k(A* a, int* p) { *p = a->f(); }\n',
        "b.cu": '#include "u.h"\nstruct B : A { int f() override { return 1; } };\n',
    },
    "a specialisation in another unit": {
        "u.h": TEMPLATE,
        "a.cu": INCLUDER,
        "b.cu": '#include "u.h"\ntemplate <> char f<char>(char) { throw 1; }\n',
    },
    "an instantiation for the host": "#include <string>\n" + TEMPLATE + KERNEL + "auto s = f(std::string());\n",
    "an instantiation in another unit": {
        "u.h": TEMPLATE,
        "a.cu": INCLUDER,
        "b.cu": '#include <string>\n#include "u.h"\nauto s = f(std::string());\n',
    },
    "a definition in a C++ file": {"f.cpp": HELPER, "a.cu": '#include "f.cpp"\n' + KERNEL},
    "a header of a C++ file": {"u.h": "inline " + HELPER, **SHARED},
    "a header behind another": {
        "include/lib/u.h": "inline " + HELPER,
        "include/all.hpp": "#include <lib/u.h>\n",
        "a.cu": '#include "include/lib/u.h"\n' + KERNEL,
        "tests/m.cc": '#define HEADER "all.hpp"\n#include HEADER\n',
    },
    "a macro that only the unit defines": {"u.h": "inline " + HELPER, **SHARED, "a.cu": GUARDED + INCLUDER},
    "a macro that is defined further down": {"u.h": "inline " + HELPER + GUARDED, **SHARED},
    "a macro that is not guarded": {"u.h": "#define HD __host__ __device__\ninline " + HELPER, **SHARED},
    "a minimum in a template": LOWER + "template <class T> __device__ T f(T x) { return std::min(x, x); }\n" + KERNEL,
    "a minimum of floats": LOWER + "__global__ void k(float* p) { *p = std::min(p[1], p[2]); }\n",
    "a minimum of a type that may be float": LOWER + "#ifdef REAL\ntypedef float T;\n#else\ntypedef int T;\n#endif\n"
    "struct S { T a, b; };\n__global__ void k(S* s) { s->a = std::min(s->a, s->b); }\n",
    "a minimum that the user has redefined": LOWER + "__device__ int min(char, char);\n"
    "__global__ void k(int* p) { *p = std::min(p[1], p[2]); }\n",
    "a minimum that C++ compiles too": {
        "u.h": LOWER + GUARDED + "HD inline int g(int x) { return std::min(x, 1); }\n",
        "a.cu": '#include "u.h"\n__global__ void k(int* p) { *p = g(1); bad; }\n',
        "m.cpp": '#include "u.h"\n',
    },
    "a minimum in a file that is included twice": {
        "low.inc": LOW,
        "a.cu": LOWER + '#define T int\n#include "low.inc"\n#undef T\n#define T float\n#include "low.inc"\n' + KERNEL,
    },
    "a minimum of a type that each unit chooses": {
        "low.inc": LOW,
        "a.cu": LOWER + 'typedef int T;\n#include "low.inc"\n' + KERNEL,
        "b.cu": LOWER + 'typedef float T;\n#include "low.inc"\n',
    },
    "a macro that each unit chooses": {
        "u.h": "inline int f(int x) { FAIL; return x; }\n",
        "a.cu": "#define FAIL\n" + INCLUDER,
        "b.cu": '#define FAIL throw 1\n#include "u.h"\n',
    },
    "a minimum of a type that a macro chooses": LOWER + "#ifndef T\n#define T int\n#endif\n"
    "__global__ void k(T* p) { auto a = *p; *p = std::min(a, a); }\n",
    "a minimum of a local that may be float": LOWER + "__global__ void k(int* p) {\n#if REAL\nfloat a = 1;\n#else\n"
    "int a = 1;\n#endif\n*p = std::min(a, a); }\n",
    "limits in a template": "#include <limits>\n"
    "template <class T> __device__ T f(T) { return std::numeric_limits<T>::max(); }\n" + KERNEL,
    "a cast in a template": "template <class T> __device__ double f(T x) { return sqrt(x); }\n" + KERNEL,
    "an overload in an inactive branch": KERNEL
    + "__device__ "
    + HELPER
    + "#if WIDE\n__device__ long f(long);\n#endif\n",
    "an overload that needs a later type": KERNEL + "__device__ " + HELPER + "struct P {};\n__device__ int f(P);\n",
    "a type between two parts of a namespace": "namespace n { int g() { return f({}); } }\nstruct P {};\n"
    "namespace n { int f(P); }\n",
    "a minimum whose width is the platform's": LOWER + "__global__ void k(int* p) { *p = std::min<size_t>(*p, 2); }\n",
    "a declaration that needs a later macro": KERNEL + "#define D __device__\nD " + HELPER,
    "a name that another configuration declares": "#ifdef CPU\ntypedef short half;\n#endif\nhalf h;\n",
    "a kernel that another configuration makes a function": "#ifdef CPU\n#define KERNEL\n#else\n"
    "#define KERNEL __global__\n#endif\nKERNEL void k() noexcept {}\n",
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_leaves_for_review(fix, case):
    files = DOUBTFUL[case]
    assert fix({"a.cu": files} if isinstance(files, str) else files, "-DNDEBUG") == (1, {})


INLINING = "#if defined(__CUDACC__)\n#define FN __host__ __device__ inline\n#else\n#define FN inline\n#endif\n"
APART = "#ifndef __CUDACC__\n#define H\n#define D\n#else\n#define H __host__\n#define D __device__\n#endif\n"


@pytest.mark.parametrize(
    ("head", "specifiers"),
    [
        (GUARDED, "HD inline "),
        ('#ifndef U_H\n#define U_H\n#endif\n#include "macros.h"\n', "HD inline "),
        (INLINING, "FN "),
        (APART + "#define BOTH H D\n", "BOTH inline "),
        (APART, "H D inline "),
        ("#ifndef __CUDACC__\n#define __host__\n#define __device__\n#endif\n", BOTH + "inline "),
    ],
)
def test_spells_the_specifiers_as_a_shared_header_does(fix, project, head, specifiers):
    files = {"u.h": head + "inline " + HELPER, "macros.h": GUARDED, **SHARED}
    assert fix(files) == (0, {"u.h": head + specifiers + HELPER})
    builds(project, "g++", "-fsyntax-only", "m.cpp")


def test_gives_no_host_side_to_code_that_only_nvcc_accepts(fix):
    for body in ["return (int)p & 15;", "char levels[] = {200}; return *levels;", "return p > 0;"]:
        files = {"a.cu": f"__device__ int low(int* p) {{ {body} }}\nint run(int* p) {{ return low(p); }}\n"}
        assert fix(files) == (1, {})


def test_adds_the_host_side_with_the_projects_macro(fix, project):
    macros = GUARDED + GUARDED.replace("HD __host__", "D").replace("HD", "D")
    files = {"u.h": macros + "D inline " + HELPER, **SHARED, "a.cu": INCLUDER + "int g() { return f(1); }\n"}
    assert fix(files) == (0, {"u.h": macros + "HD D inline " + HELPER})
    builds(project, "nvcc", "-Werror", "all-warnings", "-c", "a.cu", "m.cpp")


def test_a_macro_goes_behind_a_members_attributes(fix, project):
    header = INLINING + "struct S { [[nodiscard]] int f() { return 1; } };\n"
    unit = '#include "u.h"\n__global__ void k(int* p) { *p = S().f(); }\n'
    files = {"u.h": header, "a.cu": unit, "m.cpp": '#include "u.h"\n'}
    assert fix(files) == (0, {"u.h": header.replace("]] ", "]] FN ")})
    builds(project, "g++", "-fsyntax-only", "m.cpp")


def test_a_header_is_not_shared_by_an_include_for_nvcc_alone(fix):
    files = {"u.h": "inline " + HELPER, "a.cu": INCLUDER, "m.cpp": '#ifdef __CUDACC__\n#include "u.h"\n#endif\n'}
    assert fix(files) == (0, {"u.h": BOTH + "inline " + HELPER})


def test_a_header_is_shared_by_a_flag(fix, project):
    database = database_of(project, {"a.cu": "nvcc -c a.cu", "m.cpp": "g++ -include u.h -c m.cpp"})
    assert fix({"u.h": "inline " + HELPER, "a.cu": INCLUDER, "m.cpp": "", **database}) == (1, {})


def test_uses_a_macro_with_the_projects_own_switch_if_shared_code_does(fix):
    macros = GUARDED.replace("__CUDACC__", "WITH_CUDA") + "HD inline int g() { return 1; }\n"
    files = {"macros.h": macros, "u.h": '#include "macros.h"\ninline ' + HELPER, **SHARED}
    assert fix(files, "-DWITH_CUDA") == (0, {"u.h": '#include "macros.h"\nHD inline ' + HELPER})


def test_leaves_what_needs_a_flag_that_another_unit_lacks(fix, project):
    header = LOWER + "inline int f(int x) { return std::min(x, 1) + threadIdx.x; }\n"
    database = database_of(project, {"a.cu": "nvcc --expt-relaxed-constexpr -c a.cu", "b.cu": "nvcc -c b.cu"})
    assert fix({"u.h": header, "a.cu": INCLUDER, "b.cu": '#include "u.h"\n', **database}) == (1, {})


def test_offers_a_guarded_macro_for_review(offers, project):
    header = "#ifndef U_H\n#define U_H\nint f(int);\ninline " + HELPER + "#endif\n"
    [text] = offers({"u.h": header, **SHARED}, "u.h")
    assert text.startswith("#ifndef U_H\n#define U_H\n#ifdef __CUDACC__\n")
    assert text.count("#else") == 1
    project.write("u.h", text)
    builds(project, "nvcc", "-Werror", "all-warnings", "-c", "a.cu", "m.cpp")


def test_swaps_a_call_that_no_instantiation_changes(fix):
    text = LOWER + "template <class T> __device__ T f(T x, int n = 2) { return x * std::min(n, 3); }\n" + KERNEL
    assert fix({"a.cu": text}) == (0, {"a.cu": text.replace("std::min", "::min")})


def test_names_the_toolkits_library_past_a_namespace_of_the_same_name(fix):
    text = "namespace app::cuda { __global__ void k(int* p) { *p = std::numeric_limits<int>::max(); } }\n"
    fixed = "#include <limits>\n#include <cuda/std/limits>\n" + text.replace("std::", "::cuda::std::")
    assert fix({"a.cu": "#include <limits>\n" + text}) == (0, {"a.cu": fixed})


def test_declares_all_overloads(fix):
    text = "double g() { return halved(3.0); }\nint halved(int x) { return x / 2; }\ndouble halved(double x);\n"
    assert fix({"a.cu": text}) == (0, {"a.cu": "int halved(int x);\ndouble halved(double x);\n\n" + text})


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("#include <cstdio>\n", "/*\n#include <vector>\n*/\n" + TYPED),
        ("#include <cstdio> /* a\ncomment */\n", TYPED),
        ("#include <cstdio> // goes \\\non\n", TYPED),
        ("#ifdef _WIN32\n#include <windows.h>\n#endif\n", TYPED),
        (f"#if 0\n{FP16}#endif\n", TYPED),
        ("", f"#ifndef CPU\n{TYPED}#endif\n"),
        ("#ifndef U_H\n#define U_H\n", TYPED + "#endif\n"),
        ("#pragma once\n#define __CUDA_NO_HALF_OPERATORS__\n", TYPED),
        ("", 'extern "C" {\n#include <stdio.h>\n}\n' + TYPED),
        ("", 'auto s = R"(\n#include <vector>\n)";\n' + TYPED),
    ],
)
def test_an_include_goes_where_it_is_live(fix, above, below):
    assert fix({"u.cuh": above + below, "a.cu": '#include "u.cuh"\n'}) == (0, {"u.cuh": above + FP16 + below})


def test_an_include_stays_out_of_a_file_that_is_included_in_a_namespace(fix):
    unit = 'namespace n {\n#include "u.cuh"\n}\n'
    assert fix({"u.cuh": TYPED, "a.cu": unit}) == (0, {"a.cu": FP16 + unit})


def test_an_include_in_a_shared_header_is_for_nvcc_alone(fix, project):
    header = f"#ifdef __CUDACC__\n{TYPED}#endif\n"
    files = {"u.h": header, "a.cu": '#include "u.h"\n', "m.cpp": '#include "u.h"\n'}
    assert fix(files) == (0, {"u.h": f"#ifdef __CUDACC__\n{FP16}#endif\n" + header})
    builds(project, "g++", "-fsyntax-only", "m.cpp")


OWN = "int g() { return 1; }\n__global__ void j(int* p) { *p = g(); }\n"
VENDORED = {"vendor/u.h": "inline " + HELPER, "a.cu": '#include "vendor/u.h"\n' + KERNEL + OWN}


@pytest.mark.parametrize("protection", ["excluded", "read-only"])
def test_a_protected_file_stays_and_the_others_are_fixed(run, project, protection):
    header, unit = (project.write(name, text) for name, text in VENDORED.items())
    if protection == "excluded":
        project.write("cudals.yaml", "exclude: [vendor]\n")
    else:
        header.chmod(0o444)
    assert run("check", "--fix").returncode == 1
    assert header.read_text() == VENDORED["vendor/u.h"]
    assert "__device__ int g()" in unit.read_text()


def test_no_quick_fix_edits_an_excluded_file(offers):
    assert offers({**VENDORED, "cudals.yaml": "exclude: [vendor]\n"}, "u.h") == []


def test_hard_links_stay(run, project):
    path = project.write("a.cu", "__global__ void k() noexcept {}\n")
    (twin := project.root / "twin").hardlink_to(path)
    assert run("check", "--fix").returncode == 0
    assert twin.samefile(path)
    assert twin.read_text() == "__global__ void k() {}\n"
    assert sorted(each.name for each in project.root.iterdir()) == ["a.cu", "twin"]


def test_the_owner_stays(run, project):
    path = project.write("a.cu", HELPER + KERNEL)
    # Only the superuser can give a file away.
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), [os.getegid(), *os.getgroups()][-1])
    os.chown(path, *owner)
    assert run("check", "--fix").returncode == 0
    assert (path.stat().st_uid, path.stat().st_gid) == owner


def test_a_failed_write_loses_no_text(cudals, project):
    path = project.write("a.cu", text := HELPER + KERNEL)
    (project.root / "twin").hardlink_to(path)
    done = subprocess.run(
        [cudals, "check", "--fix"],
        cwd=project.root,
        capture_output=True,
        restore_signals=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(text), len(text))),
        check=False,
    )
    assert done.returncode != 0
    assert path.read_text() == text


@pytest.mark.parametrize(("encoding", "comment"), [("gbk", "中文注释"), ("shift_jis", "日本語"), ("latin-1", "été")])
def test_an_edit_in_another_encoding_is_right_or_withheld(offers, encoding, comment):
    lead = f"/* {comment} */"
    assert offers({"u.h": f"{lead} inline {HELPER}", "a.cu": INCLUDER}, "u.h", encoding) == []
    files = {"v.h": f"{lead}\ninline {HELPER}", "a.cu": '#include "v.h"\n' + KERNEL}
    assert offers(files, "v.h", encoding) == [f"{lead}\n{BOTH}inline {HELPER}"]
