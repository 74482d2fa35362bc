"""Every public function in plain NumPy, by its own name. Each is defined in its op's file of tests/ops."""

import ms_ops_gnn


def __getattr__(name):
    from ops import OPS  # Here, because they use each other's references.

    for op in OPS.values():
        if name in ms_ops_gnn.__all__ and hasattr(op, name):
            return getattr(op, name)
    raise AttributeError(name)
