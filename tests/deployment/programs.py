"""Many calls as one function, in the forms that MindSpore's transforms take."""

import mindspore as ms
import numpy as np
from shares import IN_FULL
from support import assert_close
from support.calls import DIFFERENTIABLE, SAMPLES
from support.derivatives import cotangent, float_position, float_result
from support.graphs import Program

SAMPLE = [label for label in SAMPLES if label in DIFFERENTIABLE]
# MindSpore's jvp, and its vmap of a gradient, take no result whose length depends on data. The others take a size.
SIZED = [label for label in DIFFERENTIABLE if not label.startswith("coalesce_edges")]


def groups(sample=SAMPLE, every=tuple(DIFFERENTIABLE)):
    """Lists of labels to compile together. Compiling is slow, so all are tested only in a full run."""
    return [every[start : start + 8] for start in range(0, len(every), 8)] if IN_FULL else [sample]


class Block(ms.nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, *floats):
        return self.function(*floats)


class FloatProgram(Program):
    """A Program that knows which of its arguments are the floats and which the cotangents."""

    def __init__(self, calls):
        super().__init__(calls, "package")
        # (label, argument name or None), in the order of `arguments`
        self.sources = []
        for label, call in calls.items():
            self.sources += [(label, key) for key, value in call.arguments.items() if isinstance(value, np.ndarray)]
            self.sources += [(label, None)] * (1 + len(call.floats) if call.floats else 0)
        assert len(self.sources) == len(self.arguments)
        self.positions = tuple(i for i, (label, key) in enumerate(self.sources) if key in calls[label].floats)
        self.floats = tuple(self.arguments[i] for i in self.positions)
        self.cotangents = tuple(ms.Tensor(cotangent(call)) for call in calls.values() if call.floats)

    def of_floats(self):
        """The function from `floats` to each call's float result."""
        values, arguments = self.function("values"), tuple(self.arguments)
        slots = tuple(self.positions.index(i) if i in self.positions else None for i in range(len(arguments)))
        expected = [call.expected() for call in self.calls.values()]
        parts = tuple(float_position(result) if isinstance(result, tuple) else None for result in expected)

        def function(*floats):
            results = values(*[arguments[i] if slots[i] is None else floats[slots[i]] for i in range(len(slots))])
            return tuple([results[i] if parts[i] is None else results[i][parts[i]] for i in range(len(parts))])

        return function

    def check_results(self, results):
        """`results` come from `of_floats`."""
        assert len(results) == len(self.calls)
        for (label, call), result in zip(self.calls.items(), results):
            assert_close(result, float_result(call.expected()), call.dtype, label)
