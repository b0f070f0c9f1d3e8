import numpy as np
from hypothesis import strategies as st

from core.outcomes import OUTCOME_COUNT, Line

MIX = np.array([0.22, 0.08, 0.004, 0.011, 0.14, 0.044, 0.004, 0.031, 0.455, 0.007, 0.003, 0.001])
OPENING_DAY = Line(hr=2, out=1, single=1, so=1)

lines = st.lists(st.integers(0, 30), min_size=OUTCOME_COUNT, max_size=OUTCOME_COUNT).map(lambda counts: Line(*counts))
