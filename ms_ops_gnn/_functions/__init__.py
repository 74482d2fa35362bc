"""The public functions, by family. Each has an api_def YAML, from which the generator exports it.

MindSpore compiles this code into graphs, so it keeps to the Python that graphs allow. It passes arguments by
position, although the routes take keywords: a user's `bprop` may call it, and a graph cannot pass a keyword there.
"""
