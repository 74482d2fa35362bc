"""Draws the picture of the manual's page on points: `python -m examples.points_picture > docs/points.svg`."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from mindspore import Tensor

import ms_ops_gnn as gnn

SIDE, MARGIN, TITLE = 240, 14, 26
INK, FAINT, BLUE, ORANGE = "#24292f", "#b6bec8", "#0969da", "#d9600b"
COLORS = [BLUE, ORANGE, "#1a7f37", "#8250df", "#cf222e", "#1b9aaa", "#9a6700", "#bf3989", "#57606a", "#6fa800"]


def _at(point: np.ndarray) -> tuple[str, str]:
    return f"{SIDE * point[0]:.1f}", f"{SIDE * (1 - point[1]):.1f}"


def _lines(starts: np.ndarray, ends: np.ndarray, color: str, width: float = 1) -> str:
    path = "".join(f"M{' '.join(_at(start))}L{' '.join(_at(end))}" for start, end in zip(starts, ends))
    return f'<path d="{path}" stroke="{color}" stroke-width="{width}"/>'


def _edges(points: np.ndarray, edge_index: np.ndarray, color: str, width: float = 1) -> str:
    return _lines(points[edge_index[0]], points[edge_index[1]], color, width)


def _dots(points: np.ndarray, color: str = INK, width: float = 4) -> str:
    return _lines(points, points, color, width)


def _groups(points: np.ndarray, labels: np.ndarray) -> str:
    ranks = np.unique(labels, return_inverse=True)[1] % len(COLORS)
    return "".join(_dots(points[ranks == rank], color, 6) for rank, color in enumerate(COLORS))


def _periodic() -> str:
    cell, corner = np.array([[0.56, 0, 0], [0.14, 0.56, 0], [0, 0, 0]]), np.array([0.15, 0.22, 0])
    pos = np.array([[0.1, 0.15, 0], [0.45, 0.3, 0], [0.85, 0.2, 0], [0.2, 0.65, 0], [0.6, 0.85, 0], [0.9, 0.6, 0]])
    pos = pos @ cell + corner
    found = gnn.radius_graph_pbc(Tensor(pos), 0.29, Tensor(cell), (True, True, False))
    (source, target), shifts = (part.asnumpy() for part in found)
    images, is_image = pos[source] + shifts @ cell, shifts.any(1)
    corners = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]) @ cell + corner
    parts = [_lines(corners, np.roll(corners, 1, 0), FAINT)]
    parts += [_lines(images[kind], pos[target][kind], color) for kind, color in ((~is_image, BLUE), (is_image, ORANGE))]
    return "".join([*parts, _dots(images[is_image], ORANGE, 6), _dots(pos, INK, 8)])


def _panels() -> Iterable[tuple[str, str]]:
    rng = np.random.RandomState(3)
    points = np.r_[rng.uniform(0.03, 0.97, (70, 2)), rng.normal(0.3, 0.08, (50, 2))]
    x = Tensor(points)
    edges = gnn.knn_graph(x, 3).asnumpy()
    yield "knn_graph(x, 3)", _edges(points, edges, BLUE) + _dots(points)
    yield "radius_graph(x, 0.1)", _edges(points, gnn.radius_graph(x, 0.1).asnumpy(), BLUE, 0.5) + _dots(points)
    yield "radius_graph_pbc", _periodic()

    centres = points[gnn.fps(x, count=10, random_start=False).asnumpy()]
    owners = gnn.nearest(x, Tensor(centres)).asnumpy()
    yield (
        "fps, then nearest",
        _lines(points, centres[owners], FAINT) + _groups(points, owners) + _dots(centres, INK, 11),
    )
    ticks = np.stack([np.linspace(0, 1, 5), np.zeros(5)], 1)
    grid = _lines(ticks, ticks + (0, 1), FAINT) + _lines(ticks[:, ::-1], ticks[:, ::-1] + (1, 0), FAINT)
    yield "grid_cluster(x, 0.25, 0)", grid + _groups(points, gnn.grid_cluster(x, 0.25, 0).asnumpy())
    closeness = -np.linalg.norm(points[edges[0]] - points[edges[1]], axis=1)
    labels = gnn.graclus_cluster(Tensor(edges[0]), Tensor(edges[1]), Tensor(closeness), seed=0).asnumpy()
    pairs = _lines(points, points[labels], ORANGE, 3)
    yield "graclus_cluster", _edges(points, edges, FAINT) + pairs + _dots(points)


def draw() -> str:
    width, height = SIDE + 2 * MARGIN, SIDE + 2 * MARGIN + TITLE
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {3 * width} {2 * height}" stroke-linecap="round" '
        'font-family="monospace" font-size="14" text-anchor="middle">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, (title, shapes) in enumerate(_panels()):
        left, top = number % 3 * width + MARGIN, number // 3 * height + MARGIN + TITLE
        lines.append(f'<g transform="translate({left} {top})"><text x="{SIDE // 2}" y="-12">{title}</text>{shapes}</g>')
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    print(draw(), end="")
