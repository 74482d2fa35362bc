"""Whether samples have the chances that they should."""

import itertools
import math
from collections import Counter

from scipy.stats import chisquare


def is_fair(samples, chances):
    seen = Counter(samples)
    assert set(seen) <= set(chances)
    return chisquare([seen[key] for key in chances], [len(samples) * p for p in chances.values()]).pvalue > 1e-3


def subset_chances(weights, count):
    """Of drawing one edge after another, each by its share of the weight that is left."""
    chances = Counter()
    for order in itertools.permutations([i for i, weight in enumerate(weights) if weight], count):
        shares = (weights[i] / (sum(weights) - sum(weights[j] for j in order[:n])) for n, i in enumerate(order))
        chances[frozenset(order)] += math.prod(shares)
    return chances
