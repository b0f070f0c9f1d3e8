"""Measurements. `python -m benchmarks` prints the timings; the other modules say how to run them."""
