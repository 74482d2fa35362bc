"""ms.vmap rules. Each runs its primitive once for the whole batch.

MindSpore loops over the batch for a primitive that has no rule.
"""

import importlib
import pkgutil

from mindspore.ops._vmap.vmap_base import vmap_rules_getters

from .._generated import primitives, tables
from .rule import RULES, make_getter


def register() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    for op, rule in RULES.items():
        vmap_rules_getters.register(tables.PRIMITIVES[op])(make_getter(getattr(primitives, op), rule))
