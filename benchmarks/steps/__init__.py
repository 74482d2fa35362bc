"""Whole training steps, beside PyG and stock MindSpore. Each library is a module like those of operators.libraries."""
