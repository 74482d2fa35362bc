"""A process per library, suspended except during its turn.

MindSpore's and OpenMP's idle threads spin. In one process, each library would take a core from the next one timed.
"""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, TypeVar

T = TypeVar("T")
_PR_SET_PDEATHSIG = 1
# Every library runs with default settings, whatever the shell has.
_SETTINGS = ("MS_DEV_HOST_BLOCKING_RUN", "MS_DEV_LAUNCH_BLOCKING", "MS_OPS_GNN_KEEP_QUEUES")


class WorkerError(Exception):
    """A call raised in a worker, or killed it."""


def _serve(pipe: Connection, threads: int, pin: bool) -> None:
    # A suspended process would never notice that its parent has gone.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS=str(threads), MS_OPS_GNN_NUM_THREADS=str(threads))
    if pin:  # Two spinning OpenMP threads that wake on one core take turns of milliseconds.
        os.environ.setdefault("OMP_PROC_BIND", "true")
    os.environ.setdefault("GLOG_v", "3")
    for setting in _SETTINGS:
        os.environ.pop(setting, None)
    while True:
        function, arguments = pipe.recv()
        try:
            pipe.send((True, function(*arguments)))
        except Exception as error:
            message = " ".join(word for word in str(error).split() if word.strip("-"))
            pipe.send((False, (f"{type(error).__name__}: {message[:160]}", traceback.format_exc())))


class Worker:
    """Runs functions in a process of its own, which starts on the first call and again after a crash."""

    def __init__(self, threads: int, pin: bool = False) -> None:
        self._settings = threads, pin
        self._process: multiprocessing.process.BaseProcess | None = None

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def is_running(self) -> bool:
        return self._process is not None

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._process is None:
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end, *self._settings))
            self._process.start()
            far_end.close()
        pid = self._process.pid
        assert pid is not None
        os.kill(pid, signal.SIGCONT)
        try:
            self._pipe.send((function, arguments))
            succeeded, value = self._pipe.recv()
        except (EOFError, ConnectionError):
            process = self._process
            process.join(timeout=1)
            self.close()
            raise WorkerError(f"its process died with exit code {process.exitcode}") from None
        os.kill(pid, signal.SIGSTOP)
        os.waitid(os.P_PID, pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        if not succeeded:
            raise WorkerError(value[0]) from RuntimeError(value[1])
        return value

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process = None
