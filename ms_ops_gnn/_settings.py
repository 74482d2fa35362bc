"""How the CPU kernels run."""

from . import _C


def get_num_threads() -> int:
    """The most threads that one CPU kernel uses."""
    return _C.get_num_threads()


def set_num_threads(count: int) -> None:
    """Sets the most threads that one CPU kernel uses. Results do not depend on it."""
    _C.set_num_threads(count)


def instruction_set() -> str:
    """The build of the CPU kernels in use: "baseline", "avx2", "avx512" or "neon"."""
    return _C.instruction_set()
