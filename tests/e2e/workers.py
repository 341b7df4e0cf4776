"""A server's workers, seen from outside. They start and end at any moment, also between two steps of a test."""

import contextlib
import os
import time
from pathlib import Path

GONE = (FileNotFoundError, ProcessLookupError)


def parent_of_worker(pid):
    """None once it has ended, and before it runs as a worker: to stop it then would stop the server too."""
    with contextlib.suppress(*GONE):
        if Path(f"/proc/{pid}/cmdline").read_bytes().endswith(b"\0worker\0"):
            return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])
    return None


def workers(client):
    # The kernel's own list of children may skip one while another ends.
    pids = [int(entry) for entry in os.listdir("/proc") if entry.isdigit()]
    return [pid for pid in pids if parent_of_worker(pid) == client.process.pid]


def signal_workers(client, number):
    """Returns the workers that it has reached, which are never none."""
    reached = []
    for pid in workers(client):
        with contextlib.suppress(*GONE):
            os.kill(pid, number)
            reached.append(pid)
    assert reached
    return reached


def all_end(pids):
    deadline = time.monotonic() + 10
    while any(parent_of_worker(pid) is not None for pid in pids):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
