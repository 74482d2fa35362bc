"""The random numbers that a seed gives, in Python's exact integers."""

import itertools

WORD, STEP = 2**64, 0x9E3779B97F4A7C15


def _splitmix(key, number):
    bits = (key + (number + 1) * STEP) % WORD
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def key_of(seed, stream):
    return _splitmix(_splitmix(0, seed), stream)


def numbers_of(key):
    return (_splitmix(key, number) for number in itertools.count())


def below(numbers, bound):
    return next(numbers) * bound // WORD
