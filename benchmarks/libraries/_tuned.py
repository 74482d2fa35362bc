"""The settings that docs/layers.md gives for eager steps on small graphs. They hold for a whole process."""

import mindspore as ms

from benchmarks.libraries import Forms

ms.runtime.launch_blocking()


def tuned(forms: Forms) -> Forms:
    return {f"{name} tuned": form for name, form in forms.items()}
