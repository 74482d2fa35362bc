"""Whether samples have the chances that they should."""

import itertools
import math
from collections import Counter

import numpy as np
from scipy.stats import chisquare


def is_fair(samples, chances):
    """Rare outcomes are pooled, which the test needs. One that is all but impossible must not occur."""
    seen, expected = Counter(samples), {key: len(samples) * chance for key, chance in chances.items()}
    if any(expected.get(key, 0) < 1e-6 for key in seen):
        return False
    keys = sorted(expected, key=expected.get)
    pooled = 1 + np.searchsorted(np.cumsum([expected[key] for key in keys]), 5)
    counts = ([table[key] for key in keys] for table in (seen, expected))
    return chisquare(*([sum(each[:pooled]), *each[pooled:]] for each in counts)).pvalue > 1e-3


def subset_chances(weights, count):
    """Of drawing one edge after another, each by its share of the weight that is left."""
    chances = Counter()
    for order in itertools.permutations([i for i, weight in enumerate(weights) if weight], count):
        shares = (weights[i] / (sum(weights) - sum(weights[j] for j in order[:n])) for n, i in enumerate(order))
        chances[frozenset(order)] += math.prod(shares)
    return chances
