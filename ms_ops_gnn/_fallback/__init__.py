"""The py_method route: each primitive, with its arguments and outputs, as a composition of stock MindSpore ops.

Dtypes and shapes arrive checked. MindSpore differentiates and compiles this code, so it keeps to what graphs accept.
"""
