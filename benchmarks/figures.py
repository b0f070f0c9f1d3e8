"""What a benchmark reports."""

import time

import numpy as np


def figure(name, ours, baseline, unit, target=None, **more):
    """`target` is the most that ours / baseline should be."""
    return {"name": name, "ours": ours, "baseline": baseline, "unit": unit, "target": target} | more


def percentile_ms(seconds, level=95):
    return float(np.percentile(seconds, level)) * 1000


def seconds_of(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
