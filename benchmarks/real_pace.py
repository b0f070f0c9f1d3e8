"""The night of `load` at the real pace, a play every 140 seconds in each game, for the last seven minutes of all 15."""

from benchmarks import load


def measure():
    return load.measure(load.Night("At the real pace", pace=140, plays=3))
