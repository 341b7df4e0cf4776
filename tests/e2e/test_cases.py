import subprocess
import sys

import pytest
from case import load_all
from conftest import ROOT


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
