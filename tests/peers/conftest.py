import os
import pickle
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def ask_peer(tmp_path_factory):
    """ask_peer(module, calls) is what MODULE_worker.py makes of them, in the Python that has that module.

    A third argument names another worker.
    """

    def ask(module, calls, worker=None):
        python = os.environ.get("MS_OPS_GNN_TEST_PEER_PYTHON")
        if not python or subprocess.run([python, "-c", f"import {module}"], check=False).returncode:
            pytest.skip(f"needs a Python with {module}: run `make test-peers`")
        question, answer = (tmp_path_factory.mktemp("peer") / name for name in ("calls", "results"))
        question.write_bytes(pickle.dumps(calls))
        subprocess.run(
            [python, Path(__file__).with_name(f"{worker or module}_worker.py"), question, answer], check=True
        )
        return pickle.loads(answer.read_bytes())

    return ask
