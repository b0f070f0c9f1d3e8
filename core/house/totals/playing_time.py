"""How much more a player will play: the chance of each pace, in plate appearances for each of his club's games."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from core.house.features import Features
from core.house.history import PA_A_GAME
from core.house.totals.network import Network
from core.house.totals.parameters import NetworkParameters
from core.house.totals.work import PLACE, Work, work_of_one_pa
from core.house.totals.workload import PUBLISHERS, REST, SEASON, STATUSES, STEAMER, VIEWS, Workload
from core.outcomes import Floats, Ints, Role
from core.people import RosterStatus
from core.projection import MAX_PA

SHARES = np.array([0, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.88, 0.95, 1])
_ABSENCES = (RosterStatus.SHORT_INJURY, RosterStatus.LONG_INJURY, RosterStatus.MINORS, RosterStatus.INACTIVE)
_PROSPECTS_OF_RETURN = (
    *("ability", "age", "debut", "missed last season", "root of last pace", "unseen", "little seen"),
    *("steamer at hand", "steamer has him", "steamer's root", "steamer's shortfall"),
)
_STRANGER_PACE = {Role.HITTER: (3.2, 0.9), Role.PITCHER: (2.6, 1.3)}  # The mean and spread, for one with no facts.
_EARNED_RUNS, _SAVES = PLACE["era"], PLACE["sv"]


@cache
def paces(role: Role) -> Floats:
    if role is Role.HITTER:
        return np.concatenate([[0, 0.1], np.arange(1, 16) * 0.25, [4, 4.15, 4.3, 4.45, 4.6, 4.85, 5.5]])
    return np.concatenate([[0, 0.1], np.arange(1, 11) * 0.22, np.arange(2.5, 6.1, 0.35), [6.8, 8.5, 13, 26]])


def shared_out(values: Floats, nodes: Floats) -> Floats:
    """Share each value between the two nodes beside it, keeping its mean. The result has one more axis."""
    place = np.interp(values, nodes, np.arange(len(nodes)))
    return np.asarray(np.maximum(1 - np.abs(place[..., None] - np.arange(len(nodes))), 0))


@cache
def cut_paces(role: Role) -> Floats:
    """Return where each pace lands when he is there for each of `SHARES`, indexed [share, pace, pace]."""
    return shared_out(np.outer(SHARES, paces(role)), paces(role))


class Timekeeper:
    """One network gives his pace if he is on the club, and another the share of it that an absence will leave."""

    def __init__(self, role: Role, pace: NetworkParameters, absence: NetworkParameters | None) -> None:
        self._role, self._pace, self._absence = role, Network(pace), Network(absence) if absence else None

    def chances(self, features: Features, load: Workload) -> tuple[Floats, Floats]:
        """Return the chance of each pace, and the share of his time that his status leaves him."""
        nodes, chances, left = paces(self._role), self._pace.chances(features), np.ones(len(load.day))
        if load.stranger.any():
            mean, sd = _STRANGER_PACE[self._role]
            vague = np.exp(-(((nodes - mean) / sd) ** 2) / 2) * np.gradient(nodes)
            chances[load.stranger > 0] = vague / vague.sum()
        if self._absence and (out := is_out(load)).any():
            shares = self._absence.chances(absence_features(features, load, self._role))[out]
            chances[out] = np.einsum("rs,srn->rn", shares, chances[out] @ cut_paces(self._role))
            left[out] = shares @ SHARES
        return chances, left

    def pa(self, load: Workload) -> Ints:
        """Return the plate appearances still to come at each pace."""
        pa = paces(self._role) * load.horizon[:, None] - load.today[:, None]
        return np.clip(np.rint(pa), 0, MAX_PA).astype(np.int64)


def is_out(load: Workload) -> NDArray[np.bool_]:
    return np.asarray((load.hurt > 0) | _has(load, RosterStatus.MINORS) | _has(load, RosterStatus.INACTIVE))


def absence_features(features: Features, load: Workload, role: Role) -> Features:
    """Return what tells how long he will be gone. Whoever has been out long is likely to stay out."""
    kinds = {"hurt": load.hurt > 0, **{str(status): _has(load, status) for status in _ABSENCES}}
    out = {name: 1.0 * flag for name, flag in kinds.items()}
    for name in ("hurt", "long_injury", "minors"):
        out |= {f"{name} {days} days": -np.expm1(-load.idle / days) * kinds[name] for days in (10, 50)}
    for name in _PROSPECTS_OF_RETURN:  # A club waits for anyone who is hurt, and recalls only those whom it wants.
        out |= {name: features[name], f"{name} if hurt": features[name] * kinds["hurt"]}
    calendar = {name: features[name] for name in ("one", "opening", "early", "horizon", "closing")}
    return out | calendar | {"starter": features["past starts"] if role is Role.PITCHER else 0 * load.day}


def features_of(load: Workload, mixes: Floats, role: Role) -> Features:
    """Return what tells of his job, and of whether he will keep it."""
    early = np.exp(-load.day / 50)
    ability = work_of_one_pa(mixes, role).runs - load.league_runs
    features = {
        "one": np.ones(len(early)),
        "early": early,
        "opening": np.exp(-load.day / 6),
        "horizon": load.horizon / 162,
        "closing": np.exp(-load.horizon / 15),
        "ability": np.tanh(ability / 0.08),
    }
    features |= _career(load, role) | _published(load, role) | _this_season(load, role) | _roster(load, role)
    for name in ("steamer pace", "pace 1 back", "ability"):
        features[f"{name} early"] = features[name] * early
    # Steamer docks a player for an injury that it knows of, and ZiPS does not.
    shortfall = np.maximum(features["zips pace"] - features["steamer pace"], 0) / (features["zips pace"] + 0.5)
    features["steamer's shortfall"] = shortfall * features["steamer at hand"]
    # His record means one thing beside a depth chart, another without one, and little if he is left off it.
    alone, left_off = 1 - features["steamer at hand"], features["steamer at hand"] - features["steamer has him"]
    for name in ("pace 1 back", "pace 2 back", "ability"):
        features[f"{name} alone"] = features[name] * alone
    unsigned = left_off * features["unseen"] * features["root of last pace"]
    features |= {"unsigned": unsigned, "unsigned and old": unsigned * (features["age"] > 0.4)}
    job = np.maximum(features["steamer pace"], features["pace 1 back alone"])
    return features | {f"{name} by job": features[name] * job for name in ("ability", "age", "active")}


def _career(load: Workload, role: Role) -> Features:
    past = Work.of(load.past)
    pace, weights = np.minimum(past.pa / (162 * load.lengths), 6), 0.4 ** np.arange(load.lengths.shape[1])
    weights = weights / load.lengths  # A short season stands for a whole one.
    pa, games = np.vecdot(past.pa, weights), np.vecdot(past.games, weights)
    # A history has birth dates only for those who arrived, so a newcomer's age would give away his future.
    age = np.where((load.age > 0) & (pa > 0), (load.age - 28) / 5, 0)
    features = {f"pace {back} back": column for back, column in enumerate(pace.T, start=1)} | {
        "root of last pace": np.sqrt(pace[:, 0]),
        "newness": 1 / (1 + pa / 150),
        "debut": 1.0 * (pa == 0),
        "missed last season": 1.0 * ((pa > 0) & (pace[:, 0] == 0)),
        "past pa a game": _pa_a_game(pa, games, role),
        "past results": (np.vecdot(past.runs, weights) - pa * load.league_runs) / (pa + 300),
        "age": age,
        "old": np.maximum(age - 0.8, 0),
    }
    if role is Role.HITTER:
        features["speed"] = load.speed
    else:
        features["past starts"] = np.vecdot(past.starts, weights) / (games + 1)
        features["last saves"] = np.sqrt(past.counts[:, 0, _SAVES] / (past.games[:, 0] + 10 * load.lengths[:, 0]))
        features["earlier saves"] = np.sqrt(
            past.counts[:, 1:, _SAVES].sum(axis=1) / (past.games[:, 1:].sum(axis=1) + 20)
        )
    return features


def _published(load: Workload, role: Role) -> Features:
    features: Features = {}
    for place, publisher in enumerate(PUBLISHERS):
        line = Work.of(load.published[:, place])
        features |= {
            f"{publisher} at hand": np.maximum(load.publishers[:, place], line.pa > 0),
            f"{publisher} has him": 1.0 * (line.pa > 0),
            f"{publisher} pace": line.pa / 162,
            f"{publisher} ability": (line.runs - line.pa * load.league_runs) / (line.pa + 30),
            f"{publisher} pa a game": _pa_a_game(line.pa, line.games, role) * (role is Role.PITCHER),
        }
    steamer = Work.of(load.published[:, STEAMER])
    features["steamer's root"] = np.sqrt(features["steamer pace"])
    features["steamer's regular"] = np.maximum(features["steamer pace"] - 3, 0)
    if role is Role.PITCHER:  # ZiPS does not say who will close.
        features["steamer's saves"] = steamer.counts[:, _SAVES] / 30
        features["root of steamer's saves"] = np.sqrt(features["steamer's saves"])
    return features


def _this_season(load: Workload, role: Role) -> Features:
    work = Work.of(load.morning)
    views = {
        "pace": np.minimum(work.pa / (work.days + 3), 6),
        "games a day": np.minimum(work.games / (work.days + 3), 1),
        "starts": work.starts / (work.games + 0.5),
        "results": (work.runs - work.pa * load.league_runs[:, None]) / (work.pa + 150),
    }
    if role is Role.HITTER:
        views["order"] = (work.leadoff + work.second + 0.6 * work.heart - work.bottom) / (work.ordered + 2)
    else:
        latest = Work.of(load.latest)
        views["pa a game"] = _pa_a_game(work.pa, work.games, role)
        views["earned runs"] = np.tanh(
            (work.counts[..., _EARNED_RUNS] - work.due[..., _EARNED_RUNS]) / (work.pa + 150) * 10
        )
        views["saves"] = np.minimum(latest.counts[..., _SAVES] / (latest.games + 2), 1)
        views["holds"] = np.minimum(latest.holds / (latest.games + 2), 1)
    features = {
        f"{name} this {view}": values[:, place]
        for name, values in views.items()
        for place, view in enumerate(VIEWS)
        if view != "summer"
    }
    # Days of ordinary rest are left out, so that these hold still between his games.
    days = np.maximum(load.day - np.minimum(load.idle, REST[role]), 0)
    return features | {
        "unseen": np.exp(-work.pa[:, SEASON] / 8),
        "little seen": np.exp(-work.days[:, SEASON] / 25),
        "pace with absences": np.minimum(work.pa[:, SEASON] / (days + 5), 6),
        "share missed": np.clip((days - work.days[:, SEASON]) / (days + 10), 0, 1),
    }


def _roster(load: Workload, role: Role) -> Features:
    """Whoever is known to be out is taken as he will be on his return. Only an absence without a reason counts."""
    placed = is_out(load) | _has(load, RosterStatus.ACTIVE)
    away = np.maximum(load.idle - REST[role], 0) * ~placed
    return {
        "active": 1.0 * placed,
        "not hurt": 1.0 * (load.hurt != 0),
        **{f"away {days} days": -np.expm1(-away / days) for days in (4, 30)},
    }


def _has(load: Workload, status: RosterStatus) -> NDArray[np.bool_]:
    return np.asarray(load.status == STATUSES.index(status))


def _pa_a_game(pa: Floats, games: Floats, role: Role) -> Floats:
    usual = PA_A_GAME[role]
    return np.log((pa + usual / 2) / (np.maximum(games, pa / 30) + 0.5) / usual)
