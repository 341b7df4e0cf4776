import json
import shutil
import subprocess

import pytest
from conftest import ROOT

WRONG = "int host() { return 1; }\n__device__ int f() { return host(); }\n__global__ void k(int* p) { *p = f(); }\n"


def test_prints_the_finding_its_excerpt_and_its_chain(run, project):
    project.write("src/a.cu", WRONG)
    done = run("check")
    assert done.returncode == 1
    assert done.stdout.splitlines()[:3] == [
        "src/a.cu:2:29: error: 'host' runs only on the host, but is called in 'f', which runs on the device [host-call-in-device-code]",
        "__device__ int f() { return host(); }",
        "                            ^~~~",
    ]
    assert "src/a.cu:3:34: note: kernel 'k' calls 'f' here" in done.stdout
    assert "\x1b[" in run("check", "--color").stdout


def test_takes_flags_from_the_database_and_the_command_line(run, project):
    project.write("a.cu", "int x = A + B;\n")
    project.describe("-DA=1")
    (project.root / "build").rename(project.root / "elsewhere")
    assert run("check", "a.cu", "--", "-DB=1").returncode == 1
    assert run("check", "-p", "elsewhere", "-j1", "a.cu", "--", "-DB=1").returncode == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.cu"], "missing.cu: no such file or folder"),
        (["-p", "broken", "a.cu"], "is not a valid compilation database"),
        (["-p", "nowhere", "a.cu"], "cannot be read"),
        (["broken"], "holds no CUDA source"),
        (["wide.cu"], "UTF-16"),
        (["--format", "xml"], "format"),
    ],
)
def test_says_why_it_could_not_check(run, project, words, cause):
    project.write("a.cu", "")
    project.write("wide.cu", WRONG.encode("utf-16"))
    project.write("broken/compile_commands.json", "{]")
    done = run("check", *words)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr


def test_doctor_says_where_each_setting_comes_from(run, project):
    project.write("a.cu", '#include "a.cuh"\n')
    project.write("a.cuh", "#if __CUDA_ARCH__ >= 900\n#endif\n")
    project.describe(*(f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 80, 90)))
    done = run("doctor", "a.cuh")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert "checked in a.cu" in rows
    assert f"from {project.root}/build/compile_commands.json" in rows
    assert "passes host, sm_75, sm_90 (the code is the same for the rest of sm_75, sm_80, sm_90)" in rows
    assert any(row.startswith("toolkit CUDA 13.0 in ") for row in rows)


def test_obeys_the_project_file(run, project):
    project.write("vendor/a.cu", WRONG)
    project.write("b.cu", "")
    project.write("cudals.yaml", "exclude: [vendor]\n")
    assert run("check").returncode == 0
    project.write("cudals.yaml", "# Settings\nexclude: [vendor]\nflag: -DA\n")
    done = run("check")
    assert done.returncode == 2
    assert done.stderr.startswith("cudals.yaml:3:1: error: there is no setting 'flag'")


def test_names_the_encoding_of_a_project_file_as_the_cause(run, project):
    project.write("a.cu", "")
    (project.root / "cudals.yaml").write_bytes("# café\nflags: -DA\n".encode("latin-1"))
    done = run("check")
    assert done.returncode == 2
    assert "must be readable UTF-8 text" in done.stderr


def test_writes_json_and_sarif(run, project):
    path = project.write("a.cu", WRONG)
    (found,) = json.loads(run("check", "--format", "json").stdout)
    assert (found["file"], found["startLine"], found["startColumn"], found["severity"]) == (str(path), 2, 29, "error")
    (result,) = json.loads(run("check", "--format=sarif").stdout)["runs"][0]["results"]
    assert result["ruleId"] == found["rule"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == path.as_uri()


def test_fix_changes_nothing_else(run, project):
    def saved(text):
        return b"\xef\xbb\xbf" + (text + "// caf\xe9\n").replace("\n", "\r\n").encode("latin-1")

    path = project.write("real.cu", saved(WRONG))
    path.chmod(0o750)
    (project.root / "link.cu").symlink_to(path)
    assert run("check", "--fix", "link.cu").returncode == 0
    assert path.read_bytes() == saved("__device__ " + WRONG)
    assert path.stat().st_mode & 0o777 == 0o750
    assert sorted(each.name for each in project.root.iterdir()) == ["link.cu", "real.cu"]


def test_fix_leaves_what_needs_review(run, project):
    path = project.write("a.cu", text := "float gain = 2;\n__global__ void k(float* p) { *p *= gain; }\n")
    assert run("check", "--fix").returncode == 1
    assert path.read_text() == text


def test_fix_makes_nvcc_accept_the_example(run, project):
    shutil.copy(ROOT / "examples" / "bearing.cu", project.root)
    assert run("check").stdout.count(": error: ") == 3
    assert run("check", "--fix").returncode == 0
    assert subprocess.run(["nvcc", "-c", "bearing.cu"], cwd=project.root, check=False).returncode == 0


def test_the_rule_reference_is_current(run):
    assert run("rules", "--reference").stdout == (ROOT / "docs" / "rules.md").read_text()
    assert run("rules", "overload").stdout in (ROOT / "docs" / "rules.md").read_text()
    assert run("rules", "no-such-rule").returncode == 2


@pytest.mark.parametrize("directive", ["#error", '#pragma GCC error ""'])
def test_a_directive_without_text_still_has_a_message(run, project, directive):
    project.write("a.cu", f"{directive}\n")
    (found,) = json.loads(run("check", "--format=json").stdout)
    assert found["message"].strip()
