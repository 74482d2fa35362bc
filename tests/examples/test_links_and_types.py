import re
import sys
from pathlib import Path

import numpy as np
import pytest

from examples import dataset, hetero_graph, link_prediction

CORA = Path(__file__).parents[3] / "shared" / "data" / "cora.npz"


@pytest.fixture
def score(monkeypatch, capsys):
    def score(example, *arguments):
        monkeypatch.setattr(sys, "argv", ["example", *map(str, arguments)])
        example.main()
        return float(re.search(r"test \w+ ([\d.]+)%", capsys.readouterr().out)[1])

    return score


def test_sampled_links_are_found_within_communities(score, tmp_path):
    rng, community = np.random.default_rng(0), np.arange(200) % 10
    edge_index = np.argwhere((rng.random((200, 200)) < 0.3) & (community[:, None] == community)).T
    np.savez(tmp_path / "graph.npz", edge_index=edge_index)
    assert score(link_prediction, tmp_path / "graph.npz", "--batch-size", 128, "--epochs", 3) > 85


def test_links_that_are_pure_chance_are_not_found():
    """The model learns the training links by heart, so a test link among them would be."""
    edge_index = np.random.default_rng(0).integers(500, size=(2, 2000))
    data = dataset.Dataset("chance", 500, np.hstack([edge_index, edge_index[::-1]]))
    assert 0.4 < link_prediction.train(data, 1, epochs=30) < 0.6


@pytest.mark.skipif(not CORA.exists(), reason=f"{CORA} is absent")
def test_the_autoencoder_on_cora(score):
    assert score(link_prediction, CORA, "--epochs", 50) > 87


def test_a_field_is_learnt_from_two_types_away(score):
    assert score(hetero_graph, "--epochs", 1) > 85
