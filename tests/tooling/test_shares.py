"""Sharing out cases loses none."""

import pytest
import shares

NAMES = [f"many-{number}" for number in range(60)] + ["two-a", "two-b", "one-a"]


def kind_of(name):
    return name.partition("-")[0]


@pytest.mark.parametrize("passes", [1, 2, 3])
def test_the_passes_cover_every_name_and_each_has_every_kind(passes, monkeypatch):
    monkeypatch.setattr(shares, "IN_FULL", False)
    taken = [shares.share_of(NAMES, number, passes, kind_of) for number in range(passes)]
    assert set().union(*taken) == set(NAMES)
    assert all({kind_of(name) for name in names} == {"many", "two", "one"} for names in taken)
    assert sum(kind_of(name) == "many" for names in taken for name in names) == 60


def test_a_full_run_shares_nothing(monkeypatch):
    monkeypatch.setattr(shares, "IN_FULL", True)
    assert shares.share_of(NAMES, 1, 3, kind_of) == NAMES
