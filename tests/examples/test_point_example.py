import re
import sys
from pathlib import Path

from examples import point_clouds, points_picture


def test_the_classifier_learns(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["point_clouds", "--steps", "90", "--points", "64"])
    point_clouds.main()
    assert float(re.findall(r"test accuracy (\S+)%", capsys.readouterr().out)[0]) > 60


def test_the_manuals_picture_is_what_the_operators_give():
    assert points_picture.draw() == (Path(__file__).parents[2] / "docs/points.svg").read_text()
