"""The tables and verdicts that made-up times give."""

from pathlib import Path

import pytest

from benchmarks import publish, report
from benchmarks.figures import OURS
from benchmarks.operators.scaling import is_memory_bound

DOCS = Path(__file__).parents[2] / "docs"
PEERS = {"PyG": 9, "PyG torch_sparse": 4, "MindSpore jit": 16, "limit": 0.5}


def row(name, times, **fields):
    """The times are in ms. One more peer has failed."""
    times = {form: {"best": ms / 1e3} for form, ms in times.items()} | {"PyG wrong": {"failure": "wrong"}}
    case = {"op": name, "family": name.partition("_")[0], "graph": "cora", "target": None}
    return {"name": name, "times": times, **case, **fields}


def results(section, *rows):
    return {"machine": {"CPU": "any"}, "sections": {section: list(rows)}}


def verdicts(section, *rows):
    return [verdict[1:] for verdict in report.verdicts(results(section, *rows))]


@pytest.mark.parametrize(("section", "ours"), [("grid", OURS), ("points", OURS), ("compiled", f"{OURS} jit")])
def test_targets_compare_with_the_fastest_peer_that_was_right(section, ours):
    mean, each = verdicts(section, row("quick", {ours: 0.125, **PEERS}), row("slow", {ours: 8, **PEERS}))
    assert (mean, each) == (("4.00", True), ("0.50 at worst (slow); 1 of 2 miss", False))


def test_a_case_is_held_to_its_own_target():
    rows = [row("v", {OURS: 1, **PEERS}, target=target) for target in (2, 5, None)]
    assert verdicts("minibatch", *rows, row("alone", {OURS: 1}, target=2)) == [("4.00", True), ("4.00", False)]
    times, pieces = {f"{OURS} small": 1, f"{OURS} large": 16}, {"small": 10, "large": 100}
    rows = [row("g", times, pieces=pieces, target=target) for target in (1.5, 2)]
    assert verdicts("points-growth", *rows) == [("1.60", False), ("1.60", True)]


def test_steps_are_compared_with_the_best_form_of_each_library():
    def step(op, graph, ms):
        return row(op, {f"{OURS} jit": ms, **PEERS}, graph=graph)

    lines = report.markdown(results("compiled", step("gcn", "pubmed", 0.25), step("gine", "github", 16))).splitlines()
    assert "| GINEConv | github | 16 | 4 | 16 | 0.25 | 1 | PyG torch_sparse |" in lines
    assert "| **geometric mean** | pubmed | - | - | - | 16 | 64 | - |" in lines
    assert "| **geometric mean** | all | - | - | - | 2 | 8 | - |" in lines


def test_the_grid_is_summed_up_by_family_with_every_loss():
    rows = [row(op, {OURS: ms, **PEERS}) for op, ms in [("spmm_sum", 8), ("spmm_max", 0.5), ("gather", 4)]]
    lines = report.markdown(results("grid", *rows)).splitlines()
    assert {"| spmm | 2 | 2 | 0.50 to 8.00 | 1 |", "| **all** | 3 | 1.59 | 0.50 to 8.00 | 1 |"} <= set(lines)
    assert [line for line in lines if "PyG" in line] == ["| spmm_sum | 8 | 4 | 0.5 | PyG torch_sparse |"]


@pytest.mark.parametrize("section", ["compiled", "eager", "block", "edges", "minibatch", "grid", "points"])
def test_the_docs_have_the_runner_s_columns(section):
    lines = report.markdown(results(section, row("gcn", {OURS: 8, **PEERS}))).partition("## Machine")[0].splitlines()
    heads = {head for head, rule in zip(lines, lines[1:]) if rule.startswith("|---")}
    page = DOCS / ("points.md" if section == "points" else "performance.md")
    assert heads and heads <= set(page.read_text().splitlines())


def test_the_basic_layers_and_each_kind_of_features_have_their_own_targets():
    rows = [row(op, {f"{OURS} jit": ms, **PEERS}) for op, ms in (("gcn", 4), ("gin", 0.5), ("gat", 0.5))]
    assert [met for _, met in verdicts("compiled", *rows)] == [True, True, True, False]
    rows = [row("gcn", {OURS: 4.5, **PEERS}, graph=graph) for graph in ("cora:real", "cora")]
    assert verdicts("eager", *rows) == [("0.89", False), ("0.89", True)]


def test_publishing_replaces_only_the_tables_that_were_measured(tmp_path):
    old = "| a |\n|---|\n| 1 |\n"
    (tmp_path / "performance.md").write_text(f"## Mini-batches\n\nBefore.\n\n{old}\nAfter.\n\n## Other\n\n{old}")
    (tmp_path / "points.md").write_text(old)
    run = results("minibatch", row("v", {OURS: 1, **PEERS}))
    publish.write(run, tmp_path)
    new = report.tables_of(run)["Mini-batches"]
    assert (
        tmp_path / "performance.md"
    ).read_text() == f"## Mini-batches\n\nBefore.\n\n{new}\nAfter.\n\n## Other\n\n{old}"
    assert (tmp_path / "points.md").read_text() == old


def test_two_runs_are_compared_by_our_own_times():
    before, after = (
        results("grid", row("a", {OURS: ms, **PEERS}), row(new, {OURS: 1})) for ms, new in [(2, "b"), (3, "c")]
    )
    assert report.change(before, after).splitlines()[4:-1] == ["| grid | a | ms_ops_gnn | 2 | 3 | 1.5 |"]


def test_a_case_near_the_limit_is_memory_bound_however_well_it_scales():
    def is_bound(one, two):
        return is_memory_bound(row("", {f"{OURS} on 1": one, f"{OURS} on 2": two, "limit": 1}))

    assert is_bound(2.2, 1.1) and is_bound(1.9, 1.5) and not is_bound(4, 2)
