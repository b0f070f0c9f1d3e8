"""Playing time and counts for many players at once, given the outcomes that the house expects of them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from core.belief import Hump
from core.house.facts import LeagueFacts, PlayerFacts
from core.house.features import Features
from core.house.talent_model import Mixes
from core.house.totals.counts import SAVE_RATES, CountFeatures
from core.house.totals.network import Network
from core.house.totals.parameters import RoleTotalsParameters, TotalsParameters
from core.house.totals.playing_time import Timekeeper, features_of
from core.house.totals.workload import Workload, read
from core.outcomes import OUTS_PER_OUTCOME, Role
from core.projection import PlayingTime, Rate

_SAVES_SPREAD = 0.1  # Of each of the rates that a pitcher may have, which joins it to its neighbors.
_STRANGER_SPREAD = 0.4  # The least doubt of any rate, for one who may be no major leaguer.


class Remaining(NamedTuple):
    time: PlayingTime
    rates: Mapping[str, Rate]  # By stat key.
    available: float


class TotalsModel:
    def __init__(self, parameters: TotalsParameters) -> None:
        self._roles = {
            Role.HITTER: _RoleTotals(Role.HITTER, parameters.hitters),
            Role.PITCHER: _RoleTotals(Role.PITCHER, parameters.pitchers),
        }

    def assess(
        self, players: Sequence[PlayerFacts], league: LeagueFacts, talent: Mixes, places: Sequence[int] | None = None
    ) -> list[Remaining]:
        """Take players of one role, each as he stands or, with `places`, after that many of his games."""
        return self._roles[players[0].role].assess(read(players, league, places), talent)


class _RoleTotals:
    def __init__(self, role: Role, parameters: RoleTotalsParameters) -> None:
        self._role, self._counts = role, parameters.counts
        self._time = Timekeeper(role, parameters.pace, parameters.absence)
        self._forms = {key: Rate(form=form) for key, form in parameters.forms.items()}
        self._saves = Network(parameters.saves) if parameters.saves else None

    def assess(self, load: Workload, talent: Mixes) -> list[Remaining]:
        features = features_of(load, talent.mixes, self._role)
        pa, (paces, available) = self._time.pa(load), self._time.chances(features, load)
        rates = {key: self._rates(key, load, talent, features) for key in self._counts}
        if self._saves:
            means, sds = SAVE_RATES.tolist(), (_SAVES_SPREAD * SAVE_RATES).tolist()
            chances = self._saves.chances(features).tolist()
            rates["sv"] = [Rate(tuple(map(Hump, means, sds, weights)), 1.0, 0.0) for weights in chances]
        return [
            Remaining(
                PlayingTime(pa[row], paces[row]),
                self._forms | {key: each[row] for key, each in rates.items()},
                share,
            )
            for row, share in enumerate(available.tolist())
        ]

    def _rates(self, key: str, load: Workload, talent: Mixes, features: Features) -> list[Rate]:
        fitted = self._counts[key]
        means, sds = CountFeatures(key, load, talent, features, self._role).rate(fitted)
        sds = np.maximum(sds, means * load.stranger * _STRANGER_SPREAD)
        scale = 27 / (talent.mixes @ OUTS_PER_OUTCOME) if key == "era" else 1.0
        humps = map(Hump, (means * scale).tolist(), (sds * scale).tolist())
        return [Rate((hump,), fitted.dispersion, fitted.form) for hump in humps]
