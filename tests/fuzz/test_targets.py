import pytest

from tests.fuzz.targets import TARGETS

# Inputs that once broke a parser.
FINDINGS = [("names", b"Al\nAmes|ames al jo")]


@pytest.mark.parametrize(("name", "seed"), [(name, seed) for name in TARGETS for seed in TARGETS[name].seeds[:1]])
def test_a_seed_reaches_past_the_refusals(name, seed):
    TARGETS[name].check(seed.encode())


@pytest.mark.parametrize(("name", "data"), FINDINGS)
def test_findings_stay_fixed(name, data):
    TARGETS[name](data)
