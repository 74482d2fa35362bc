import os
import pickle
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def ask_peer(tmp_path_factory):
    """ask_peer(module, calls) runs each (function of worker.py, *arguments) in a Python that has that module."""

    def ask(module, calls):
        python = os.environ.get("MS_OPS_GNN_TEST_PEER_PYTHON")
        if not python or subprocess.run([python, "-c", f"import {module}"], check=False).returncode:
            pytest.skip(f"needs a Python with {module}: run `make test-peers`")
        question, answer = (tmp_path_factory.mktemp("peer") / name for name in ("calls", "results"))
        question.write_bytes(pickle.dumps(calls))
        subprocess.run([python, Path(__file__).with_name("worker.py"), question, answer], check=True)
        return pickle.loads(answer.read_bytes())

    return ask
