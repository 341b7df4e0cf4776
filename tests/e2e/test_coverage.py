"""`cudals check` checks each CUDA file of a folder, or says why it does not."""

import json
import os
import subprocess

import pytest

WRONG = "int host(int);\n__global__ void k(int* p) { *p = host(1); }\n"
FINE = "__global__ void fine() {}\n"
FRAGMENT = "__global__ void part(Real* p) { *p = 0; }\n"


def database(project, *commands, folder="."):
    """Each command is a file's path and its flags."""
    entries = [
        {"directory": str(project.root), "file": each.split()[0], "command": f"nvcc -c {each}"} for each in commands
    ]
    project.write(f"{folder}/compile_commands.json", json.dumps(entries))


@pytest.fixture
def check(run, project):
    """The exit code, the files of the findings and the last line, which the cache must not change."""

    def once(*words):
        done = run("check", "--format=json", *words)
        files = [os.path.relpath(found["file"], project.root) for found in json.loads(done.stdout or "[]")]
        return done.returncode, files, done.stderr.splitlines()[-1].removeprefix("cudals: ")

    def twice(*words):
        cold = once(*words)
        assert once(*words) == cold
        return cold

    project.write("a.cu", FINE)
    return twice


def test_ends_with_one_line(run, project):
    project.write("a.cu", '#include "a.cuh"\n')
    project.write("a.cuh", FINE)
    project.write(".git/b.cu", WRONG)
    project.write(".vscode/settings.json", "{}")
    done = run("check")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "cudals: checked 1 file; left out none\n")


def test_takes_a_source_that_the_database_lacks_with_caution(check, project):
    project.write("new.cu", WRONG)
    project.write("rdc.cu", "__device__ int far();\n__global__ void g(int* p) { *p = far() + SIZE; }\n")
    database(project, "a.cu -DSIZE=1")
    assert check() == check("--", "-O2") == (1, ["new.cu"], "checked 3 files; left out none")
    assert check("rdc.cu", "--", "-O2")[:2] == (1, ["rdc.cu"])


def test_leaves_out_an_unlisted_source_whose_library_is_not_installed(check, project):
    project.write("optional.cu", "#include <not_installed.h>\n")
    database(project, "a.cu")
    reason = "no command lists it, and a header that it needs is missing"
    assert check() == (0, [], f"checked 1 file; left out 1: optional.cu ({reason})")
    assert check("optional.cu") == (1, ["optional.cu"], "checked 1 file, optional.cu only in part; left out none")


def test_takes_each_distinct_command_and_prints_a_finding_once(check, run, project, cache):
    project.write("a.cu", f"void f() {{ unknown(); }}\n#ifdef WIDE\n{WRONG}#endif\n")
    project.write("flags.rsp", "-DWIDE")
    database(project, "a.cu", "a.cu -DWIDE -o 1.o", "a.cu -optf flags.rsp -o 2.o")
    before = set(cache.glob("cudals/*.unit"))
    assert check() == (1, ["a.cu", "a.cu"], "checked 1 file; left out none")
    assert len(set(cache.glob("cudals/*.unit")) - before) == 2
    assert run("check", "a.cu").stdout.count("note: under the command with -DWIDE") == 1


def test_checks_a_header_under_each_command_of_its_unit(check, project):
    project.write("a.cu", '#include "a.cuh"\n')
    project.write("a.cuh", f"#ifdef WIDE\n{WRONG}#endif\n")
    database(project, "a.cu", "a.cu -DWIDE")
    assert check("a.cuh")[:2] == (1, ["a.cuh"])


def test_links_each_command_into_its_own_target(check, project):
    project.write("a.cu", "#ifdef ONE\n__global__ void one() {}\n#else\n__global__ void two() {}\n#endif\n")
    project.write("one.cu", "__global__ void two() {}\nint main() {}\n")
    project.write("two.cu", "__global__ void one() {}\nint main() {}\n")
    database(project, "a.cu -DONE -o 1.dir/a.o", "a.cu -o 2.dir/a.o", "one.cu -o 1.dir/m.o", "two.cu -o 2.dir/m.o")
    assert check()[:2] == (0, [])
    project.write("two.cu", "__global__ void two() {}\nint main() {}\n")
    assert check()[:2] == (1, ["a.cu", "two.cu"])


@pytest.mark.parametrize("place", ["sub", "sub/build"])
def test_takes_nested_databases(check, project, place):
    for name in ("sub/b.cpp", "sub/both.cu", "common/c.cu"):
        project.write(name, f"#ifdef INNER\n{WRONG}#endif\n".replace("k(", f"k{len(name)}(", 1))
    project.write("sub/outer.cu", f"#ifdef OUTER\n{WRONG}#endif\n")
    database(project, "a.cu", "sub/both.cu", "sub/outer.cu -DOUTER")
    database(project, "sub/b.cpp -x cu -DINNER", "sub/both.cu -DINNER", "common/c.cu -DINNER", folder=place)
    files = ["common/c.cu", "sub/b.cpp", "sub/both.cu", "sub/outer.cu"]
    assert check() == (1, files, "checked 5 files; left out none")


@pytest.mark.parametrize("described", [False, True])
@pytest.mark.parametrize("around", ["/*\n%s*/\n", "#if 0\n%s#endif\n"])
def test_takes_a_source_whose_include_is_not_read(check, project, around, described):
    project.write("a.cu", around % '#include "b.cu"\n#include "part.cu"\n' + "using Real = float;\n")
    project.write("b.cu", '#include "c.cu"\n')
    project.write("c.cu", WRONG)
    project.write("part.cu", FRAGMENT)
    if described:
        database(project, "a.cu")
    left_out = "left out 1: part.cu (its #include is inactive, and it does not compile alone)"
    assert check() == (1, ["c.cu"], f"checked 3 files; {left_out}")
    assert check("c.cu")[:2] == (1, ["c.cu"])


@pytest.mark.parametrize("described", [False, True])
@pytest.mark.parametrize("include", ['#include "part.cu"', '#define PART "part.cu"\n#include PART'])
def test_checks_an_included_source_only_in_its_unit(check, project, include, described):
    project.write("a.cu", f"using Real = float;\n{include}\n")
    project.write("part.cu", FRAGMENT)
    if described:
        database(project, "a.cu")
    assert check() == (0, [], "checked 2 files; left out none")


def test_finds_the_includer_outside_the_folder(check, project):
    project.write("a.cu", 'using Real = float;\nint x = unknown;\n#include "sub/part.cu"\n')
    project.write("sub/part.cu", FRAGMENT + WRONG)
    database(project, "a.cu")
    assert check("sub") == (1, ["sub/part.cu"], "checked 1 file; left out none")


def test_checks_one_of_two_sources_that_include_each_other(check, project):
    project.write("a.cu", '#ifndef A\n#define A\n#include "b.cu"\n#endif\n')
    project.write("b.cu", f'#ifndef B\n#define B\n#include "a.cu"\n{WRONG}#endif\n')
    assert check() == (1, ["b.cu"], "checked 2 files; left out none")


def test_enters_each_linked_folder_once_with_the_projects_settings(check, project):
    project.write("../real/b.cu", WRONG + "int x = SIZE;\n")
    project.write("../real/vendor/c.cu", WRONG)
    project.write("../stranger.cu", WRONG)
    project.write("cudals.yaml", "flags: -DSIZE=1\nexclude: ['*/vendor']\n")
    links = {"src": "../real", "twin": "../real", "../real/loop": ".", "self": ".", "up": "..", "b.cu": "a.cu"}
    for link, target in links.items():
        (project.root / link).symlink_to(target)
    left_out = f"left out 2: up (links to a folder above); {project.root.parent}/real/vendor/c.cu (excluded)"
    assert check() == (1, ["../real/b.cu"], f"checked 2 files; {left_out}")


def test_has_no_limit_of_depth(check, project):
    project.write(name := "d/" * 40 + "b.cu", WRONG)
    assert check()[:2] == (1, [name])


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (".hidden/b.cu", "hidden"),
        (".b.cu", "hidden"),
        ("out/_deps/b.cu", "in a build folder or package environment"),
        ("venv/lib/b.cu", "in a build folder or package environment"),
        ("b.CU", "the ending is not in lower case"),
        ("b.cuh", "no checked unit includes it"),
        ("b.h", "no checked unit includes it"),
        ("b.cpp", "no command compiles it as CUDA"),
        ("b.cl", "holds no kernel"),
        ("vendor/b.cu", "excluded"),
    ],
)
def test_names_what_it_passes_over(check, project, name, reason):
    project.write(name, WRONG)
    project.write("plain.cpp", "// __global__\n")
    project.write("out/CMakeCache.txt", "")
    project.write("venv/pyvenv.cfg", "")
    project.write("cudals.yaml", "exclude: vendor\n")
    assert check() == (0, [], f"checked 1 file; left out 1: {name} ({reason})")


def test_takes_a_listed_file_wherever_it_lies(check, project):
    for name in (".hidden/b.cu", "out/c.cu"):
        project.write(name, WRONG)
    project.write("out/CMakeCache.txt", "")
    database(project, "a.cu", ".hidden/b.cu", "out/c.cu", folder="out")
    assert check() == (1, [".hidden/b.cu", "out/c.cu"], "checked 3 files; left out none")


def test_fails_for_what_it_cannot_read(check, project):
    database(project, "a.cu", "gone.cu")
    (project.root / "dangling.cu").symlink_to("nowhere.cu")
    project.write("wide.cu", WRONG.encode("utf-16"))
    left_out = "left out 3: dangling.cu and gone.cu (missing); wide.cu (unreadable)"
    assert check() == (2, ["wide.cu"], f"checked 1 file; {left_out}")


def test_fails_for_a_folder_that_it_cannot_list(cudals, project):
    project.write("a.cu", FINE)
    project.write("locked/b.cu", WRONG).parent.chmod(0)
    # Root reads any folder, unless it gives up that right.
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    done = subprocess.run([*drop, cudals, "check"], cwd=project.root, text=True, capture_output=True, check=False)
    (project.root / "locked").chmod(0o700)
    assert (done.returncode, done.stderr) == (2, "cudals: checked 1 file; left out 1: locked (unreadable)\n")


def test_says_that_a_named_header_is_not_read(check, project):
    project.write("a.cu", '#if 0\n#include "a.h"\n#include "a.cuh"\n#endif\n')
    for name in ("a.h", "a.cuh"):
        project.write(name, WRONG)
    assert check("a.h") == (2, [], "checked 0 files; left out 1: a.h (not CUDA source, and no CUDA unit reads it)")
    assert check("a.cuh") == (1, ["a.cuh"], "checked 1 file; left out none")


def test_the_line_stays_short(check, project):
    for number in range(1000):
        project.write(f"{number:03}.cuh", "")
    named = "000.cuh, 001.cuh, 002.cuh and 997 more"
    assert check()[2] == f"checked 1 file; left out 1000: {named} (no checked unit includes it)"


def test_a_faulty_pattern_is_a_mistake_in_the_project_file(check, project):
    project.write("cudals.yaml", "exclude: [a\\/]\n")
    left_out = "left out 1: a.cu (the build description or project file is faulty)"
    assert check() == (2, [], f"checked 0 files; {left_out}")
