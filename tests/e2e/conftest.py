import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "tools"))
from lsp import Client


@pytest.fixture(scope="session")
def cudals():
    return os.environ.get("CUDALS", str(ROOT / "build" / "cudals"))


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(folder := tmp_path_factory.mktemp("cache"))
    return folder


class Project:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def describe(self, *flags, units=("a.cu",)):
        entries = [{"directory": str(self.root), "file": u, "arguments": ["nvcc", *flags, "-c", u]} for u in units]
        self.write("build/compile_commands.json", json.dumps(entries))


@pytest.fixture
def project(tmp_path):
    (root := tmp_path.resolve() / "my prøject 100%").mkdir()
    return Project(root)


@pytest.fixture
def run(cudals, project):
    return lambda *words: subprocess.run(
        [cudals, *words], cwd=project.root, text=True, errors="replace", capture_output=True, check=False
    )


@pytest.fixture
def client(cudals, project, cache):
    with Client(shlex.quote(cudals), project.root, cache, pull=True, timeout=60) as connected:
        yield connected


def summary(diagnostics):
    return [(found["range"]["start"]["line"], found["code"]) for found in diagnostics]
