import json
import shlex

import pytest
from lsp import Client, path_of

HEADER = "__device__ float scale(float x);\n__global__ void apply(float* p);\n"
KERNELS = """#include "kernels.cuh"
float scan_on_host(float x, int n) { return x * n; }
__device__ float scale(float x) { return 2 * x; }
__global__ void __launch_bounds__(128) apply(float* p) {
  __shared__ float tile[8];
  auto twice = [](float x) { return scale(x); };
  tile[0] = twice(p[threadIdx.x]);
  *p = scale(tile[1]);
}
"""
MAIN = '#include "kernels.cuh"\nint main() { apply<<<4, 64, 0>>>(nullptr); }\n'


class Editor:
    def __init__(self, client, project):
        self.client, self.root, self.texts = client, project.root, {}

    def show(self, name, text):
        self.texts[name] = text
        self.client.show(self.root / name, text)

    def at(self, name, behind):
        before = self.texts[name][: self.texts[name].index(behind) + len(behind)]
        return {"line": before.count("\n"), "character": len(before.split("\n")[-1])}

    def ask(self, method, name, behind=None, **more):
        params = {"textDocument": {"uri": (self.root / name).as_uri()}, **more}
        if behind:
            params["position"] = self.at(name, behind)
        return self.client.request(f"textDocument/{method}", params)


@pytest.fixture
def editor(client, project):
    for name, text in {"kernels.cuh": HEADER, "kernels.cu": KERNELS, "main.cu": MAIN}.items():
        project.write(name, text)
    project.describe(units=("kernels.cu", "main.cu"))
    return Editor(client, project)


def places(locations):
    return sorted((path_of(each["uri"]).name, each["range"]["start"]["line"]) for each in locations)


WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}


def test_hints_show_unwritten_spaces_and_launch_arguments(editor):
    editor.show("kernels.cu", KERNELS)
    editor.show("main.cu", MAIN)
    [hint] = editor.ask("inlayHint", "kernels.cu", range=WHOLE)
    assert (hint["label"], hint["position"]) == ("__device__", editor.at("kernels.cu", "twice = []"))
    assert [hint["label"] for hint in editor.ask("inlayHint", "main.cu", range=WHOLE)] == [
        "grid:",
        "block:",
        "shared bytes:",
    ]


def test_hovers_tell_of_kernels_and_built_ins(editor):
    editor.show("kernels.cu", KERNELS)
    editor.show("main.cu", MAIN)
    for name, behind, says in [
        ("kernels.cu", "float sca" + "l", "`apply` → `scale`"),
        ("kernels.cu", ") app", "32 bytes of static shared memory, 8 bytes of parameters, launch bounds of 128"),
        ("kernels.cu", "thread", "index in its block"),
        ("main.cu", "apply<", "Launches a kernel"),
    ]:
        assert says in editor.ask("hover", name, behind)["contents"]["value"]


def test_navigation_reaches_closed_units(editor):
    editor.show("main.cu", MAIN)
    assert places(editor.ask("definition", "main.cu", "app")) == [("kernels.cu", 3)]
    assert places(editor.ask("definition", "main.cu", '"kern')) == [("kernels.cuh", 0)]
    found = editor.ask("references", "main.cu", "app", context={"includeDeclaration": True})
    assert places(found) == [("kernels.cu", 3), ("kernels.cuh", 1), ("main.cu", 1)]
    symbols = editor.client.request("workspace/symbol", {"query": "scale"})
    assert places(each["location"] for each in symbols) == [("kernels.cu", 2)]


def test_the_call_hierarchy_crosses_launches_and_units(editor):
    editor.show("kernels.cu", KERNELS)
    [item] = editor.ask("prepareCallHierarchy", "kernels.cu", "float scal")
    chain = [item]
    while calls := editor.client.request("callHierarchy/incomingCalls", {"item": chain[-1]}):
        chain.append(calls[0]["from"])
    assert [(each["name"], each["detail"]) for each in chain] == [
        ("scale", "__device__"),
        ("apply", "__global__"),
        ("main", "__host__"),
    ]
    outgoing = editor.client.request("callHierarchy/outgoingCalls", {"item": chain[-1]})
    assert [call["to"]["name"] for call in outgoing] == ["apply"]


def test_symbols_and_tokens_follow_an_edit(editor):
    editor.show("kernels.cu", KERNELS)
    editor.client.diagnostics(editor.root / "kernels.cu")
    editor.show("kernels.cu", text := KERNELS.replace("return x * n;", "\n\nreturn x * n;"))
    symbols = editor.ask("documentSymbol", "kernels.cu")
    assert [(each["name"], each["location"]["range"]["start"]["line"]) for each in symbols] == [
        ("scan_on_host", 1),
        ("scale", 4),
        ("apply", 5),
    ]
    data, line, column, modifiers = editor.ask("semanticTokens/full", "kernels.cu")["data"], 0, 0, {}
    for down, right, length, _, bits in zip(*[iter(data)] * 5):
        line, column = line + down, right + (0 if down else column)
        modifiers[text.split("\n")[line][column : column + length]] = bits >> 1
    assert [modifiers[name] for name in ("scan_on_host", "scale", "apply", "n")] == [1, 2, 4, 0]


def test_goes_to_the_header_that_the_build_includes(editor, project):
    project.describe("-Ideep/er", "-Inear")
    first = project.write("deep/er/f.h", "")
    project.write("near/f.h", "")
    editor.show("a.cu", '#include "near/f.h"\n#include <f.h>\n')
    assert editor.ask("definition", "a.cu", "<f")[0]["uri"] == first.as_uri()


def test_completion_knows_the_side(editor):
    editor.show("kernels.cu", KERNELS.replace("*p = scale(tile[1]);", "*p = sca"))
    items = editor.ask("completion", "kernels.cu", "*p = sca")["items"]
    labels = [item["label"] for item in items]
    assert labels[0] == "scale"
    assert labels.index("scalbnf") < labels.index("scan_on_host")
    assert "host only" in items[labels.index("scan_on_host")]["detail"]
    editor.show("kernels.cu", KERNELS.replace("*p = scale(tile[1]);", "*p = blockDim."))
    assert {"x", "y", "z"} <= {item["label"] for item in editor.ask("completion", "kernels.cu", "blockDim.")["items"]}


def test_signature_help_knows_the_side_and_the_launch(editor):
    editor.show("kernels.cu", KERNELS.replace("*p = scale(tile[1]);", "scan_on_host(1 <, "))
    typed = {"triggerKind": 2, "triggerCharacter": "<"}
    assert editor.ask("signatureHelp", "kernels.cu", "(1 <", context=typed) is None
    editor.show("kernels.cu", KERNELS.replace("*p = scale(tile[1]);", "scan_on_host(1, "))
    answer = editor.ask("signatureHelp", "kernels.cu", "scan_on_host(1, ")
    [signature] = answer["signatures"]
    assert (signature["label"], signature["documentation"]) == ("float scan_on_host(float x, int n)", "host only")
    assert answer["activeParameter"] == 1
    editor.show("main.cu", MAIN)
    assert editor.ask("signatureHelp", "main.cu", "<<<4, 64, ")["activeParameter"] == 2


def test_serves_a_client_like_visual_studio(cudals, project, cache):
    abilities = {
        "_vs_supportsVisualStudioExtensions": True,
        "textDocument": {"hover": {"contentFormat": ["plaintext"]}},
    }
    text = "float halve(float x) { return x / 2; }\r\n__global__ void k(float* p) { *p = halve(*p); }\r\n"
    with Client(shlex.quote(cudals), project.root, cache, False, capabilities=abilities | {"workspace": {}}) as client:
        for uri in ("file:///C:/My%20Work/a.cu", "file:///c%3A/My%20Work/b.cu"):
            document = {"textDocument": {"uri": uri}}
            opened = {"uri": uri, "languageId": "cudals", "version": 0, "text": text}
            client.notify("textDocument/didOpen", {"textDocument": opened})
            [found] = client.request("textDocument/diagnostic", document)["items"]
            assert client.published[path_of(uri)]["uri"] == uri
            assert "relatedInformation" not in found
            assert ".cu:1: 'halve' is declared here" in found["message"]
            hover = client.request("textDocument/hover", document | {"position": found["range"]["start"]})
            assert hover["contents"]["kind"] == "plaintext"
            assert "`" not in json.dumps(hover)
            actions = client.request("textDocument/codeAction", document | {"range": found["range"], "context": {}})
            assert list(actions[0]["edit"]["changes"]) == [uri]


def labels(answer):
    return [item["label"] for item in answer["items"]]


@pytest.mark.parametrize(
    "line, offered",
    [("__glo", "__global__"), ("cudaStream_", "cudaStream_t"), ("#ifdef BLO", "BLOCK"), ("int n = grö", "größe")],
)
def test_completes_outside_functions(editor, line, offered):
    editor.show("a.cu", f"#define BLOCK 1\nconst int größe = 1;\n{line}")
    assert offered in labels(editor.ask("completion", "a.cu", "\n" + line))


def test_completes_a_header_after_its_bracket_alone(editor):
    typed = {"triggerKind": 2, "triggerCharacter": "<"}
    editor.show("a.cu", "#include <\nbool b = 1 <")
    assert "cuda_fp16.h" in labels(editor.ask("completion", "a.cu", "include <", context=typed))
    assert editor.ask("completion", "a.cu", "1 <", context=typed) is None


def test_finds_names_in_templates_macros_and_the_hosts_branch(editor):
    editor.show(
        "a.cu",
        """#define LIMIT 4
template <class T> struct Row { __device__ T get(); };
template <class T> __global__ void k(Row<T> row) { row.get(); }
int slow(float2 pair);
__host__ __device__ int both(float2 pair) {
#ifdef __CUDA_ARCH__
  return LIMIT;
#else
  return slow(pair) + pair.x;
#endif
}
""",
    )
    assert places(editor.ask("definition", "a.cu", "row.ge")) == [("a.cu", 1)]
    assert places(editor.ask("references", "a.cu", "int slo")) == [("a.cu", 3), ("a.cu", 8)]
    assert places(editor.ask("references", "a.cu", "define LIM")) == [("a.cu", 0), ("a.cu", 6)]
    assert {"x", "y"} <= set(labels(editor.ask("completion", "a.cu", "+ pair.")))


def test_the_index_follows_a_header_and_tells_static_functions_apart(editor, project):
    project.write("real.cuh", "typedef float real;\n")
    project.write("api.cuh", '#include "real.cuh"\nvoid helper(real);\n')
    text = '#include "../api.cuh"\nstatic void step() { helper(1); }\n'
    for folder in "xy":
        project.write(f"{folder}/kernel.cu", text)
    project.describe(units=("x/kernel.cu", "y/kernel.cu"))
    editor.show("x/kernel.cu", text)
    assert len(editor.ask("references", "x/kernel.cu", "void ste")) == 1
    for real in ("float", "double"):
        editor.show("real.cuh", f"typedef {real} real;\n")
        assert len(editor.ask("references", "x/kernel.cu", "{ help")) == 3
