"""Divides cases between passes that would otherwise each repeat them all: two chips, say, or two ways to compile.

MS_OPS_GNN_TEST_IN_FULL=1 gives every pass every case.
"""

import os
from collections import defaultdict
from hashlib import sha256

IN_FULL = os.environ.get("MS_OPS_GNN_TEST_IN_FULL") == "1"


def _lot(name):
    return int.from_bytes(sha256(name.encode()).digest()[:4], "big")


def share_of(names, number, passes, kind_of=lambda name: None):
    """The names for pass `number` of `passes`. Every name is in some pass, and every pass has a name of each kind.

    A name's pass depends on it alone, so passes that start from different lists still leave none out.
    """
    if IN_FULL:
        return list(names)
    kinds = defaultdict(list)
    for name in names:
        kinds[kind_of(name)].append(name)
    taken = set()
    for alike in kinds.values():
        taken.update([name for name in alike if _lot(name) % passes == number] or [min(alike, key=_lot)])
    return [name for name in names if name in taken]
