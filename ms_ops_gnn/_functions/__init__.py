"""The public functions, by family. Each has an api_def YAML, from which the generator exports it.

MindSpore compiles this code into graphs, so it keeps to the Python that graphs allow. A user's `bprop` may call it,
and a graph can pass only a constant by keyword there: tensors and sizes go by position.
"""
