import json
import re
import subprocess
import sys

import pytest
from case import load_all
from conftest import ROOT
from project import DEFINITION, line_of, without_comments


def test_every_mark_names_its_rules(run):
    known = {line.split()[0] for line in run("rules").stdout.splitlines()}
    for case in load_all([ROOT / "tests" / "cases"]):
        assert list(case.rules) == case.expects("error", "warning", "hazard"), case.name
        assert all(rules <= known for rules in case.rules.values()), case.name


@pytest.mark.parametrize(
    ("ids", "passes"),
    [("", True), ("[undeclared-name]", True), ("[cpp-error]", False), ("[undeclared-name, cpp-error]", False)],
)
def test_conform_holds_a_finding_against_the_rule_of_its_mark(cudals, project, ids, passes):
    path = project.write("case.cu", f"int x = unknown;  // expect-error{ids}\n")
    command = [sys.executable, ROOT / "tests" / "tools" / "conform", path, "--server", cudals]
    done = subprocess.run(command, text=True, capture_output=True, check=False)
    assert (done.returncode == 0) == passes
    assert ("[undeclared-name] in place of" in done.stdout) != passes


def ends_of_device_functions(text):
    code = without_comments(text)
    for definition in DEFINITION.finditer(code):
        depth = 1
        for brace in re.finditer("[{}]", code[definition.end() :]):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                yield definition.end() + brace.start()
                break


@pytest.mark.parametrize("case", load_all([ROOT / "tests" / "cases" / "clean"]), ids=lambda case: case.name)
def test_an_unknown_name_in_a_clean_case_is_reported_wherever_nvcc_reports_it(run, project, case):
    case.write(project.root)
    for name, text in case.files.items():
        for end in ends_of_device_functions(text):
            project.write(name, text[:end] + " planted = 1; " + text[end:])
            found = json.loads(run("check", "--format=json").stdout)
            errors = [(each["rule"], each["startLine"]) for each in found if each["severity"] == "error"]
            if ("undeclared-name", line_of(text, end) + 1) not in errors:
                _, output = case.compile(project.root)
                assert '"planted" is undefined' not in output
        project.write(name, text)
