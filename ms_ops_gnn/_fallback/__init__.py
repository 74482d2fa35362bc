"""The py_method route: each primitive, as a composition of stock MindSpore ops.

A function has its op_def's name, and takes those of its arguments that it names: the rest only save time, or serve
gradient rules. Dtypes and shapes arrive checked. MindSpore differentiates and compiles this code.
"""
