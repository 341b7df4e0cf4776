import json
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "tools"))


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
