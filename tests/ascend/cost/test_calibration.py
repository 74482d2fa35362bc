"""The prices give each published measurement within a factor of two. `pytest -s` prints both."""

import json
import subprocess

import pytest
from on_backend import BUILD

from .prices import CHIPS, price, scaled

# Microseconds on the 910B and the 950. docs/ascend-cost.md has the sources.
PUBLISHED = {
    "copies of 128 B": (565, 884),
    "copies of 8 KiB": (234, 209),
    "copies of 128 KiB": (216, 189),
    "a scalar sum": (1.24e6, 1.23e6),
    "a vector sum on one core": (6900, 8900),
    "a vector sum on all cores": (307, 310),
    "scans of an index": (82e3, None),
    "rows scaled by GetValue": (None, 759),
    "rows scaled by Brcb": (None, 30),
    "a gather by threads": (None, 59),
}


@pytest.mark.parametrize("chip", CHIPS, ids=lambda chip: chip.name)
def test_the_published_measurements(chip):
    lines = subprocess.check_output([BUILD / f"calibration_{chip.arch}"], text=True).splitlines()
    cases = {case["name"]: case for case in map(json.loads, lines)}
    for name, times in PUBLISHED.items():
        if published := times[CHIPS.index(chip)]:
            work = scaled(cases[name]["launches"][0]["cores"][0], cases[name]["times"])
            modelled = price(chip, [work] * cases[name]["cores"]).cycles / chip.hertz * 1e6
            print(f"{chip.name}, {name}: {modelled / published:.2f} of the published time")
            assert 0.5 <= modelled / published <= 2, name
