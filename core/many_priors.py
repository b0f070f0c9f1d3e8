"""What each of many priors on one player has seen of his season."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from core.ledger import Ledger
from core.many_beliefs import Posteriors, update_many
from core.outcomes import OUTCOME_COUNT, Floats
from core.priors import Prior

_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()


def posteriors(priors: Sequence[Prior], ledgers: Sequence[Ledger]) -> Posteriors:
    """Update priors on one stat by each of the ledgers."""
    # A before and an after differ only near their ends.
    differing = (place for place, pieces in enumerate(zip(*ledgers, strict=False)) if pieces[1:] != pieces[:-1])
    shared = next(differing, min(map(len, ledgers)))
    counts = evidence(priors, ledgers[0][:shared]) + np.stack([evidence(priors, each[shared:]) for each in ledgers])
    mixes = np.array([prior.terms.mix for prior in priors])
    return update_many(priors[0].stat, [prior.terms.humps for prior in priors], mixes, counts)


def evidence(priors: Sequence[Prior], ledger: Ledger) -> Floats:
    """Return the counts of `Prior.evidence` for each prior. Only games near its saving need a close look."""
    if not ledger:
        return np.zeros((len(priors), OUTCOME_COUNT))
    saved = np.array([-np.inf if prior.terms.preseason else prior.saved_day.toordinal() for prior in priors])[:, None]
    first = np.array([piece.day.toordinal() if piece.after_day is None else 0 for piece in ledger])
    # A suspended game's turns can be months later than its day.
    last = np.array([max(p.day.toordinal(), _EPOCH + p.turns[-1].ended_at // _DAY if p.turns else 0) for p in ledger])
    whole = first > saved + 1
    partly = []
    for row, column in np.argwhere(~whole & (last >= saved - 1)).tolist():
        seen = priors[row].sees(ledger[column])
        if seen is ledger[column].line:
            whole[row, column] = True
        elif any(seen):
            partly.append((row, seen))
    counts = whole @ np.array([piece.line[:OUTCOME_COUNT] for piece in ledger], dtype=np.float64)
    for row, seen in partly:
        counts[row] += seen.counts
    return np.asarray(counts)
