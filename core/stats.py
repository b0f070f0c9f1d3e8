"""Every stat, declared once. `core.kinds` says how each kind behaves."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from core.constants import Constants
from core.kinds.base import Stat, Style
from core.kinds.exposure import ClubStat, ExposureStat, TimeStat
from core.kinds.mix import MixStat, Ratio
from core.outcomes import OUTCOME_COUNT, OUTS_PER_OUTCOME, Floats, Outcome, Role

__all__ = ["ALL_STATS", "CLUB_STATS", "LEAD_STAT", "MIX_STATS", "STATS", "TIME_STAT", "MixStat", "Stat", "Style"]


def _weights(values: Mapping[Outcome, float]) -> Floats:
    return np.array([values.get(outcome, 0.0) for outcome in Outcome])


def _any_of(*outcomes: Outcome) -> Floats:
    return _weights(dict.fromkeys(outcomes, 1.0))


_PA = np.ones(OUTCOME_COUNT)
_HOMERS = _any_of(Outcome.HOME_RUN)
_STRIKEOUTS = _any_of(Outcome.STRIKEOUT)
_WALKS = _any_of(Outcome.WALK, Outcome.INTENTIONAL_WALK)
_FREE_PASSES = _WALKS + _any_of(Outcome.HIT_BY_PITCH)
_HITS = _any_of(Outcome.SINGLE, Outcome.DOUBLE, Outcome.TRIPLE, Outcome.HOME_RUN)
_AT_BATS = _HITS + _any_of(Outcome.STRIKEOUT, Outcome.OUT)
_BASES = _weights({Outcome.SINGLE: 1, Outcome.DOUBLE: 2, Outcome.TRIPLE: 3, Outcome.HOME_RUN: 4})
_INNINGS = np.array(OUTS_PER_OUTCOME) / 3

_HR_RATE = Ratio(_HOMERS, _PA)
_K_RATE = Ratio(_STRIKEOUTS, _PA)
_BB_RATE = Ratio(_WALKS, _PA)
_OBP = Ratio(_HITS + _FREE_PASSES, _AT_BATS + _FREE_PASSES + _any_of(Outcome.SAC_FLY))
_SLG = Ratio(_BASES, _AT_BATS)
_DOUBLES = Ratio(_any_of(Outcome.DOUBLE), _PA)
_WHIP = Ratio(_HITS + _WALKS, _INNINGS, per_inning=True)
_K_PER_NINE = Ratio(9 * _STRIKEOUTS, _INNINGS, per_inning=True)


def _woba(season: Constants) -> Ratio:
    weights = {
        Outcome.WALK: season.walk,
        Outcome.HIT_BY_PITCH: season.hit_by_pitch,
        Outcome.SINGLE: season.single,
        Outcome.DOUBLE: season.double,
        Outcome.TRIPLE: season.triple,
        Outcome.HOME_RUN: season.home_run,
    }
    return Ratio(_weights(weights), _AT_BATS + _any_of(Outcome.WALK, Outcome.HIT_BY_PITCH, Outcome.SAC_FLY))


def _wrc_plus(season: Constants) -> Ratio:
    """100 * ((wOBA - league wOBA) / scale / league runs per PA + 2 - park)"""
    woba, points = _woba(season), 100 / season.woba_scale / season.runs_per_pa
    return Ratio(points * woba.above, woba.below, plus=100 * (2 - season.park) - points * season.league_woba)


def _fip(season: Constants) -> Ratio:
    return Ratio(13 * _HOMERS + 3 * _FREE_PASSES - 2 * _STRIKEOUTS, _INNINGS, per_inning=True, plus=season.fip)


_COUNT, _AVERAGE, _PERCENT, _DECIMAL = Style.COUNT, Style.AVERAGE, Style.PERCENT, Style.DECIMAL
_batting, _pitching = partial(MixStat, player_role=Role.HITTER), partial(MixStat, player_role=Role.PITCHER)
_allowed = partial(_pitching, lower_is_better=True)
_batter_s, _pitcher_s = partial(ExposureStat, player_role=Role.HITTER), partial(ExposureStat, player_role=Role.PITCHER)

# Key, label, noun, style, a typical true value, the spread of "about", and then what the kind needs.
_PLAYER_STATS: tuple[Stat, ...] = (
    _batting("hr", "HR", "home runs", _COUNT, 0.031, 0.0058, (_HR_RATE,), most=150),
    _batting("hits", "hits", "hits", _COUNT, 0.225, 0.016, (Ratio(_HITS, _PA),), most=800),
    _batting("avg", "AVG", "batting average", _AVERAGE, 0.250, 0.017, (Ratio(_HITS, _AT_BATS),)),
    _batting("obp", "OBP", "on-base percentage", _AVERAGE, 0.320, 0.019, (_OBP,)),
    _batting("slg", "SLG", "slugging", _AVERAGE, 0.410, 0.038, (_SLG,), ceiling=3.0),
    _batting("ops", "OPS", "OPS", _AVERAGE, 0.730, 0.052, (_OBP, _SLG), ceiling=3.5),
    _batting("woba", "wOBA", "wOBA", _AVERAGE, 0.315, 0.020, _woba, ceiling=1.5),
    _batting("k", "K%", "strikeout rate", _PERCENT, 0.220, 0.025, (_K_RATE,), lower_is_better=True),
    _batting("bb", "BB%", "walk rate", _PERCENT, 0.085, 0.014, (_BB_RATE,)),
    _batter_s("r", "runs", "runs", _COUNT, 0.120, 0.014, "runs", most=400, dispersion=0.95),
    _batter_s("rbi", "RBI", "RBI", _COUNT, 0.115, 0.017, "rbi", most=400, dispersion=1.6, ceiling=4.0),
    _batter_s("sb", "SB", "stolen bases", _COUNT, 0.016, 0.007, "sb", most=250, dispersion=1.15, ceiling=3.0),
    _batting("doubles", "doubles", "doubles", _COUNT, 0.044, 0.005, (_DOUBLES,), most=200),
    _batting("tb", "TB", "total bases", _COUNT, 0.365, 0.033, (Ratio(_BASES, _PA),), ceiling=3.0, most=1500),
    _batting("wrc_plus", "wRC+", "wRC+", Style.INDEX, 100, 14, _wrc_plus, ceiling=800.0, lowest=-100.0),
    TimeStat("pa", "PA", "plate appearances", _COUNT, 1.0, 0.15, player_role=Role.HITTER, ceiling=1.001, most=1000),
    _allowed("fip", "FIP", "FIP", _DECIMAL, 4.1, 0.42, _fip, ceiling=20.0),
    _pitching("p_so", "strikeouts", "strikeouts", _COUNT, 0.225, 0.025, (_K_RATE,), most=600),
    _pitching("p_k", "K%", "strikeout rate", _PERCENT, 0.225, 0.025, (_K_RATE,)),
    _allowed("p_bb", "BB%", "walk rate", _PERCENT, 0.080, 0.013, (_BB_RATE,)),
    _allowed("p_hr", "HR", "home runs allowed", _COUNT, 0.030, 0.005, (_HR_RATE,), most=150),
    _pitcher_s(
        *("era", "ERA", "ERA", _DECIMAL, 4.2, 0.55, "earned_runs"),
        ceiling=30.0,
        dispersion=2.2,
        skewed=True,
        lower_is_better=True,
    ),
    _allowed("whip", "WHIP", "WHIP", _DECIMAL, 1.30, 0.09, (_WHIP,), ceiling=10.0),
    _pitching("k9", "K/9", "strikeouts per nine", _DECIMAL, 8.6, 0.9, (_K_PER_NINE,), ceiling=27.0),
    _pitcher_s("w", "wins", "wins", _COUNT, 0.0132, 0.0025, "wins", most=60, dispersion=0.8),
    _pitcher_s("sv", "saves", "saves", _COUNT, 0.0067, 0.006, "saves", most=100),
    TimeStat("ip", "IP", "innings", _COUNT, 0.234, 0.05, innings=True, player_role=Role.PITCHER, most=400),
)
_CLUB_STATS = (
    ClubStat("wins", "wins", "wins", _COUNT, 81, 7, most=163),
    ClubStat("playoffs", "playoffs", "playoff odds", Style.CHANCE, 0.4, 0.2, most=1),
    ClubStat("division", "division", "division odds", Style.CHANCE, 0.2, 0.2, most=1),
    ClubStat("title", "World Series", "World Series odds", Style.CHANCE, 0.03, 0.05, most=1),
)

STATS = {stat.key: stat for stat in _PLAYER_STATS}
MIX_STATS = {stat.key: stat for stat in _PLAYER_STATS if isinstance(stat, MixStat)}
CLUB_STATS: dict[str, Stat] = {stat.key: stat for stat in _CLUB_STATS}
ALL_STATS = STATS | CLUB_STATS
LEAD_STAT = {Role.HITTER: STATS["hr"], Role.PITCHER: STATS["fip"]}
TIME_STAT = {Role.HITTER: STATS["pa"], Role.PITCHER: STATS["ip"]}
