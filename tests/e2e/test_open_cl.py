import json
import re

import pytest
from conftest import summary
from lsp import apply_edits


def findings(run):
    return [
        (f["startLine"], f["severity"], f["rule"]) for f in json.loads(run("check", "--format=json", "a.cl").stdout)
    ]


@pytest.mark.parametrize("rule", ["opencl-build-option", "opencl-recursion", "opencl-undefined-function"])
def test_examples_are_what_cudals_says(run, project, rule):
    examples = re.findall(r"```opencl\n(.*?)```", run("rules", rule).stdout, re.DOTALL)
    for example, expected in zip(examples, [[rule], []], strict=True):
        project.write("a.cl", example)
        assert [found[2] for found in findings(run)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "kernel void k(global int* pipe) { int generic = 1; *pipe = generic * 2; }",
        "void f(generic int* p) {}\nkernel void k(read_only pipe int in, global int* p) { read_pipe(in, p); }",
    ],
)
def test_takes_the_keywords_of_newer_versions_for_names_where_they_are(run, project, text):
    project.write("a.cl", text)
    assert findings(run) == []


def test_reports_clangs_errors_and_a_cycle(run, project):
    project.write(
        "a.cl",
        """int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; }
int odd(int n) { return n ? even(n - 1) : 0; }
kernel void k(global int* p, local float4* q) { *p = missing; }
kernel void m(global int* p, local int* q) { p = q; }
""",
    )
    assert findings(run) == [
        (2, "error", "opencl-recursion"),
        (4, "error", "undeclared-name"),
        (5, "error", "cpp-error"),
    ]
    assert "odd -> even -> odd" in run("check").stdout


def test_leaves_to_the_host_what_it_may_supply(run, project):
    project.write("a.cl", "kernel void k(global real* p) { *p = helper(*p) * Scale; }\n")
    project.write("host.c", 'const char* options = "-Dreal=float -D Scale=2";\n')
    project.write("common.cl", "float helper(float x) { return x; }\n")
    assert {severity for _, severity, _ in findings(run)} == {"information"}
    project.write("cudals.yaml", "flags: [-Dreal=float, -DScale=2, -Dhelper=fabs, -cl-std=CL1.2]\n")
    assert findings(run) == []


def test_casts_for_a_built_in_and_explains_address_spaces(client, project):
    text = "kernel void k(global float* out, int n) {\n  local float tile[4];\n  *out = sqrt(n) + tile[0];\n}\n"
    path = project.write("a.cl", text)
    client.show(path, text)
    document = {"textDocument": {"uri": path.as_uri()}}
    found = client.diagnostics(path)
    assert summary(found) == [(2, "overload")]
    action = client.request("textDocument/codeAction", document | {"range": found[0]["range"], "context": {}})[0]
    client.show(path, fixed := apply_edits(text, action["edit"]["documentChanges"][0]["edits"]))
    assert "sqrt((float)(n))" in fixed
    assert client.diagnostics(path) == []
    for line, character, says in [(0, 12, "A kernel"), (0, 29, "Points to global"), (1, 15, "Lives in local")]:
        hover = client.request("textDocument/hover", document | {"position": {"line": line, "character": character}})
        assert says in hover["contents"]["value"]


def test_knows_the_devices_version_and_names_vector_types(run, project):
    project.write("a.cl", "#if __OPENCL_VERSION__ < 120\n#error old\n#endif\nfloat f(int4 a) { return dot(a, a); }\n")
    assert findings(run) == [(4, "error", "overload")]
    assert "takes (int4, int4)" in run("check", "a.cl").stdout
