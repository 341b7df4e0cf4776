import json
import shlex
import signal
import subprocess

import pytest
from conftest import summary
from lsp import Client, ServerFailure, apply_edits
from workers import signal_workers

WRONG = "int host() { return 1; }\n__global__ void k(int* p) { *p = host(); }\n"


def actions_at(client, path, found, **context):
    params = {
        "textDocument": {"uri": path.as_uri()},
        "range": found["range"],
        "context": {"diagnostics": [], **context},
    }
    return client.request("textDocument/codeAction", params)


def test_pushes_versioned_diagnostics_for_unsaved_text(client, project):
    path = project.root / "never saved.cu"
    client.show(path, WRONG)
    assert summary(client.pushed(path)) == [(1, "host-call-in-device-code")]
    assert client.published[path]["version"] == 1
    client.notify("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})
    assert client.pushed(path, lambda found: not found) == []


def test_applies_incremental_changes_in_utf16(client, project):
    path = project.write("a.cu", "")
    client.show(path, "int host();\r\n__global__ void k(int* p) { /* 😀é */ *p = 1; }\r\n")
    at = {"line": 1, "character": 43}
    changes = [
        {"range": {"start": at, "end": {"line": 1, "character": 44}}, "text": "()"},
        {"range": {"start": at, "end": at}, "text": "host"},
    ]
    client.notify(
        "textDocument/didChange", {"textDocument": {"uri": path.as_uri(), "version": 2}, "contentChanges": changes}
    )
    assert [found["range"] for found in client.diagnostics(path)] == [
        {"start": at, "end": {"line": 1, "character": 47}}
    ]


def test_checks_a_header_in_its_unit_and_the_unit_with_the_unsaved_header(client, project):
    project.describe("-DWIDTH=4")
    unit = project.write("a.cu", 'int host();\n#include "a.h"\n__global__ void k(int* p) { *p = f(); }\n')
    header = project.write("a.h", "__device__ int f() { return WIDTH; }\n")
    client.show(header, "__device__ int f() { return WIDTH + host(); }\n")
    assert summary(client.diagnostics(header)) == [(0, "host-call-in-device-code")]
    client.show(unit, unit.read_text())
    assert client.diagnostics(unit) == []
    client.show(header, "int f() { return WIDTH; }\n")
    assert summary(client.diagnostics(unit)) == [(2, "host-call-in-device-code")]


def test_shows_a_closed_headers_error_on_its_include_until_it_is_mended_on_disk(client, project):
    project.write("a.h", "int x = unknown;\n")
    client.show(unit := project.write("a.cu", ""), '// first\n#include "a.h"\n')
    (found,) = client.diagnostics(unit)
    assert (found["range"]["start"]["line"], found["message"]) == (1, "in a.h: use of undeclared identifier 'unknown'")
    project.write("a.h", "int x = 1;\n")
    assert client.pushed(unit, lambda found: not found) == []


def test_a_header_follows_the_includes_of_the_open_unit(client, project):
    client.show(unit := project.write("a.cu", ""), "")
    client.show(header := project.write("z.cuh", ""), "__device__ int z() { return WIDTH; }\n")
    assert summary(client.diagnostics(header)) == [(0, "undeclared-name")]
    client.show(unit, '#define WIDTH 1\n#include "z.cuh"\n')
    assert client.pushed(header, lambda found: not found) == []
    client.show(unit, "")
    assert summary(client.pushed(header, bool)) == [(0, "undeclared-name")]


def test_notices_a_header_that_appears(client, project):
    client.show(unit := project.write("a.cu", ""), '#include "new.cuh"\n')
    assert summary(client.diagnostics(unit)) == [(0, "missing-include")]
    project.write("new.cuh", "")
    assert client.pushed(unit, lambda found: not found) == []


def test_counts_in_utf8_if_the_client_can(cudals, project, cache):
    general = {"general": {"positionEncodings": ["utf-8", "utf-16"]}}
    with Client(shlex.quote(cudals), project.root, cache, pull=True, capabilities=general) as client:
        client.show(path := project.write("a.cu", ""), "/* 😀 */ int x = y;\n")
        assert client.diagnostics(path)[0]["range"]["start"] == {"line": 0, "character": 19}


def test_says_nothing_about_plain_cpp(client, project):
    client.show(path := project.write("a.cpp", ""), "not even C++")
    assert client.diagnostics(path) == []


def test_names_the_target_of_a_later_pass(client, project):
    project.describe("-gencode=arch=compute_75,code=sm_75", "-gencode=arch=compute_90,code=sm_90")
    client.show(
        path := project.write("a.cu", ""), "__global__ void k() {\n#if __CUDA_ARCH__ >= 900\nunknown();\n#endif\n}\n"
    )
    assert [found["message"] for found in client.diagnostics(path)] == [
        "use of undeclared identifier 'unknown' (when compiling for sm_90)"
    ]


def test_hovers_in_code_that_only_the_host_pass_sees(client, project):
    client.show(path := project.write("a.cu", ""), "#ifndef __CUDA_ARCH__\nint onlyHost();\n#endif\n")
    hover = client.request(
        "textDocument/hover", {"textDocument": {"uri": path.as_uri()}, "position": {"line": 1, "character": 6}}
    )
    assert hover["contents"]["value"].startswith("```cpp\nint onlyHost()\n```\n\nRuns on the host only")


def test_fixes_a_closed_header_with_a_byte_order_mark(client, project):
    header = project.write("a.h", b"\xef\xbb\xbf/* \xe9 */ int host() { return 1; }\r\n")
    client.show(unit := project.write("a.cu", ""), '#include "a.h"\n__global__ void k(int* p) { *p = host(); }\n')
    (action,) = actions_at(client, unit, client.diagnostics(unit)[0])
    at = {"line": 0, "character": 8}
    assert action["edit"]["documentChanges"] == [
        {
            "textDocument": {"uri": header.as_uri(), "version": None},
            "edits": [{"range": {"start": at, "end": at}, "newText": "__host__ __device__ "}],
        }
    ]


def test_fixes_all_at_once(client, project):
    text = WRONG + "__global__ void j(double* p, int i) { *p = sqrt(i) + host(); }\n"
    client.show(path := project.write("a.cu", ""), text)
    (action,) = actions_at(client, path, client.diagnostics(path)[0], only=["source.fixAll"])
    client.show(path, apply_edits(text, action["edit"]["documentChanges"][0]["edits"]))
    assert client.diagnostics(path) == []


def test_goes_on_after_a_broken_database_and_notices_its_repair(client, project):
    project.write("build/compile_commands.json", "[{")
    client.show(path := project.write("a.cu", ""), "int x = WIDTH;\n")
    message = client._wait(lambda each: each.get("method") == "window/showMessage")["params"]["message"]
    assert "compile_commands.json is not a valid compilation database" in message
    assert summary(client.diagnostics(path)) == [(0, "undeclared-name")]
    project.describe("-DWIDTH=1")
    assert client.pushed(path, lambda found: not found) == []


def test_shows_a_mistake_in_the_project_file_and_notices_its_repair(client, project):
    settings = project.write("cudals.yaml", "flags: -DA\nrules:\n  undeclared-name: loud\n")
    client.show(path := project.write("a.cu", ""), "int x = y;\n")
    assert client.diagnostics(path)[0]["severity"] == 1
    assert summary(client.published[settings]["diagnostics"]) == [(2, "project-file")]
    client.show(settings, settings.read_text())
    client.notify("textDocument/didClose", {"textDocument": {"uri": settings.as_uri()}})
    client.diagnostics(path)
    assert settings not in client.published
    project.write("cudals.yaml", "rules:\n  undeclared-name: warning\n")
    client.pushed(path, lambda found: [each["severity"] for each in found] == [2])
    assert client.published[settings]["diagnostics"] == []


def test_infers_the_folder_of_an_include_as_it_is_typed(client, project):
    project.write("include/lib.cuh", "int known;\n")
    client.show(path := project.write("src/a.cu", ""), "int x = known;\n")
    assert summary(client.diagnostics(path)) == [(0, "undeclared-name")]
    client.show(path, '#include "lib.cuh"\nint x = known;\n')
    assert client.pushed(path, lambda found: not found) == []


def test_goes_on_after_bad_messages(client, project):
    for junk in (b"Content-Length: 5\r\n\r\n{oops", b"Content-Length: many\r\n\r\n{}"):
        client.process.stdin.write(junk)
        client.process.stdin.flush()
        assert client._wait(lambda each: "error" in each)["error"]["code"] == -32700
    with pytest.raises(ServerFailure, match="is not an open file"):
        client.diagnostics(project.root / "missing.cu")
    closed = {"textDocument": {"uri": (project.root / "missing.cu").as_uri()}}
    assert client.request("textDocument/documentSymbol", closed) is None
    with pytest.raises(ServerFailure, match="does not offer"):
        client.request("textDocument/nonsense", {})
    client.notify("textDocument/didOpen", {"textDocument": 7})
    client.show(path := project.write("a.cu", ""), WRONG)
    assert len(client.diagnostics(path)) == 1


def test_survives_its_workers_with_the_unsaved_text(client, project):
    client.show(path := project.write("a.cu", ""), "")
    client.diagnostics(path)
    signal_workers(client, signal.SIGSTOP)
    client.show(path, WRONG)
    client._send(
        {"id": "slow", "method": "textDocument/diagnostic", "params": {"textDocument": {"uri": path.as_uri()}}}
    )
    client.notify("$/cancelRequest", {"id": "slow"})
    assert client._wait(lambda each: each.get("id") == "slow")["error"]["code"] == -32800
    signal_workers(client, signal.SIGKILL)
    assert summary(client.diagnostics(path)) == [(1, "host-call-in-device-code")]


def test_keeps_two_paths_of_one_file_apart(client, project):
    real = project.write("real/a.cu", "")
    (project.root / "link").symlink_to("real")
    link = project.root / "link" / "a.cu"
    client.show(link, "")
    client.show(real, WRONG)
    client.show(link, "\n" + WRONG)
    assert summary(client.pushed(link, bool)) == [(2, "host-call-in-device-code")]
    [found] = client.diagnostics(real)
    [change] = actions_at(client, real, found)[0]["edit"]["documentChanges"]
    assert (change["textDocument"]["uri"], change["edits"][0]["range"]["start"]["line"]) == (real.as_uri(), 0)
    client.notify("textDocument/didClose", {"textDocument": {"uri": real.as_uri()}})
    assert summary(client.diagnostics(link)) == [(2, "host-call-in-device-code")]


def test_names_closed_files_by_the_clients_path_of_the_folder(cudals, project, cache, tmp_path):
    project.write("a.h", "int host();\n")
    (root := tmp_path / "link").symlink_to(project.root)
    with Client(shlex.quote(cudals), root, cache, pull=True) as client:
        client.show(root / "a.cu", '#include "a.h"\n__global__ void k() { host(); }\n')
        [found] = client.diagnostics(root / "a.cu")
        assert found["relatedInformation"][0]["location"]["uri"] == (root / "a.h").as_uri()


def test_takes_a_text_that_is_not_unicode(client, project):
    client.show(path := project.root / "a.cu", "/* \ud83d */ int x = y;\n")
    assert client.diagnostics(path)[0]["range"]["start"] == {"line": 0, "character": 16}


def test_answers_a_completion_that_typing_has_overtaken(client, project):
    client.show(path := project.root / "a.cu", "")
    client.diagnostics(path)
    signal_workers(client, signal.SIGSTOP)
    client.show(path, "int width;\nint x = wid")
    place = {"textDocument": {"uri": path.as_uri()}, "position": {"line": 1, "character": 11}}
    client._send({"id": "early", "method": "textDocument/completion", "params": place})
    client.show(path, "\nint width;\nint x = widt")
    signal_workers(client, signal.SIGCONT)
    edit = client._wait(lambda each: each.get("id") == "early")["result"]["items"][0]["textEdit"]
    assert (edit["newText"], edit["range"]["end"]) == ("width", place["position"])


def test_asks_for_a_refresh_when_a_header_changes(cudals, project, cache):
    abilities = {"workspace": {"semanticTokens": {"refreshSupport": True}}}
    with Client(shlex.quote(cudals), project.root, cache, pull=True, capabilities=abilities) as client:
        header = project.write("a.h", "int f();\n")
        client.show(path := project.root / "a.cu", '#include "a.h"\n')
        client.diagnostics(path)
        client.show(header, "__device__ int f();\n")
        assert "params" not in client._wait(lambda each: each.get("method") == "workspace/semanticTokens/refresh")


@pytest.mark.parametrize("folder, says", [(None, b'"serverInfo"'), (7, b"the option 'buildFolder' must be a string")])
def test_passes_over_a_null_option_and_names_a_wrong_one(cudals, folder, says):
    body = json.dumps({"id": 1, "method": "initialize", "params": {"initializationOptions": {"buildFolder": folder}}})
    frame = f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    assert says in subprocess.run([cudals], input=frame, capture_output=True, check=False).stdout


def progress_of(message):
    return message["params"]["value"] if message.get("method") == "$/progress" else {}


def test_shows_progress_on_long_work(cudals, project, cache):
    window = {"window": {"workDoneProgress": True}}
    with Client(shlex.quote(cudals), project.root, cache, pull=True, capabilities=window) as client:
        client.show(path := project.write("a.cu", ""), "")
        client.diagnostics(path)
        signal_workers(client, signal.SIGSTOP)
        client.show(path, WRONG)
        begun = client._wait(lambda each: progress_of(each).get("title", "").startswith("Checking"))
        signal_workers(client, signal.SIGCONT)
        token = begun["params"]["token"]
        ended = client._wait(lambda each: progress_of(each).get("kind") == "end" and each["params"]["token"] == token)
        assert (progress_of(begun)["kind"], progress_of(ended)) == ("begin", {"kind": "end"})
