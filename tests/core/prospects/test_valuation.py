from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from scipy import stats

from bot.parameters import load_parameters
from core.errors import Refusal
from core.outcomes import Line, Role
from core.people import Level, SeasonLine
from core.prospects import classic
from core.prospects.default import Cause
from core.prospects.money import market_of
from core.prospects.prospect import GRADE_WAR, Opinion, Prospect
from core.prospects.record import LADDER, Stint, averages_at, read_record, stints_of
from core.prospects.tiers import TierOdds
from core.prospects.typed import TypedLine, ValueRequest, read_opinion, read_request
from core.prospects.valuation import Method, value

TODAY = date(2026, 3, 1)
PARAMETERS = load_parameters().prospects
opinions = st.one_of(
    st.integers(1, 500).map(lambda rank: Opinion((rank,))),
    st.sampled_from(list(GRADE_WAR)).map(lambda grade: Opinion(grade=grade)),
    st.just(Opinion()),
)
stints = st.builds(
    Stint,
    st.just(2025),
    st.sampled_from(list(LADDER)),
    st.integers(1, 1500),
    st.floats(0.2, 0.5),
    st.floats(0.08, 0.4),
    st.floats(0.02, 0.2),
    after_rank=st.booleans(),
)
prospects = st.builds(Prospect, st.sampled_from(Role), opinions, st.floats(17, 27), st.tuples(stints))


def valued(prospect, method=Method.DEFAULT, extras=None):
    return value(prospect, TODAY, PARAMETERS, market_of(2008), method, extras)


def typed(ranks, line, method=Method.CLASSIC, role=Role.HITTER, **others):
    request = ValueRequest(read_opinion(ranks, None), line, **others)
    prospect, extras = read_request(request, Prospect(role, Opinion()), TODAY, PARAMETERS)
    return valued(prospect, method, extras)


@pytest.mark.parametrize("line", [TypedLine(pa=1056, war=4.2), TypedLine(pa=1056, woba=".349")])
def test_andy_laroche_comes_out_as_in_the_article(line):
    found = typed("31, 14, 22", line)
    assert found.before.odds == (0.214, 0.5, 0.2, 0.086)
    assert (found.steps.equivalent_woba, found.steps.successes) == (0.349, 369)
    assert found.steps.likelihoods == pytest.approx(stats.binom.pmf(369, 1056, [0.307, 0.321, 0.355, 0.388]))
    assert found.steps.likelihoods == pytest.approx([0.00033, 0.00374, 0.0240, 0.00090], rel=0.015)
    assert found.after.odds == pytest.approx([0.010, 0.274, 0.704, 0.011], abs=0.0006)


@pytest.mark.parametrize(
    ("rank", "group"), [(1, "1-10"), (10.4, "1-10"), (10.5, "11-25"), (26, "26-50"), (100, "76-100")]
)
def test_ranking_groups(rank, group):
    assert classic.group_name(classic.group_of(rank)) == group


def test_the_classic_extras_do_what_the_article_says():
    line = TypedLine("AA", 625, ".400")
    plain = typed("22", line).steps
    usual = averages_at(PARAMETERS.environment, Level.DOUBLE_A, 2026).woba
    factors = PARAMETERS.roles[Role.HITTER].translations
    assert plain.translated_woba == pytest.approx(0.338 * 0.4 / usual * factors[Level.DOUBLE_A])
    assert factors[Level.DOUBLE_A] < factors[Level.TRIPLE_A] < 1
    assert typed("22", line, fielding_runs=8, position="c").steps.war - plain.war == pytest.approx(20.5 / 10.5)
    assert typed("22", replace(line, pa=1000), level_weights=True).steps.pa == 700
    assert typed("22", TypedLine("AAA", 1000, ".400"), level_weights=True).steps.pa == 800


def test_a_classic_pitcher_gains_by_allowing_less():
    good, bad = (typed("22", TypedLine(pa=600, woba=woba), role=Role.PITCHER) for woba in (".300", ".360"))
    assert (good.steps.equivalent_woba, bad.steps.equivalent_woba) == (0.376, 0.316)
    assert good.worth.war.mean > good.before.war @ good.before.chances > bad.worth.war.mean


@pytest.mark.parametrize("ranks", [None, "101"])
def test_the_classic_method_needs_a_top_100_rank(ranks):
    with pytest.raises(Refusal, match="top-100"):
        typed(ranks, TypedLine(pa=500, woba=".350"))


def test_the_default_leaves_laroche_a_real_chance_of_busting():
    assert 0.05 < typed("22", TypedLine(pa=1056, woba=".349"), Method.DEFAULT, age=24).after.odds.bust < 0.35


@given(st.integers(1, 100), st.sampled_from(Role), st.floats(18, 26), stints, stints)
def test_the_update_is_bayes_theorem_on_the_record_before_and_since(rank, role, age, earlier, since):
    fitted, record = PARAMETERS.roles[role], (replace(earlier, after_rank=False), replace(since, after_rank=True))
    model, scale = fitted.ranked, np.linspace(-10, 12, 22_001)
    center = model.center + model.per_rank * np.log((rank + 3) / 40) + model.per_year * (age - 22)
    variance = np.exp(2 * model.spread_per_year * (age - 22))
    density = np.exp(-((scale - center) ** 2) / variance / 2)
    for stint, weights in zip(record, (model.record, fitted.since_rank), strict=True):
        signs, evidence = read_record([stint], age, TODAY, PARAMETERS.environment, fitted.habits)
        share = weights.trust * evidence / (evidence + 250)
        density *= np.exp(-((scale - signs @ weights.signs) ** 2) * share / (1 - share) / variance / 2)
        variance *= 1 - share
    tiers = np.searchsorted([model.cuts[index] for index in (0, 3, 5)], scale)
    expected = np.bincount(tiers, density) / density.sum()
    assert valued(Prospect(role, Opinion((rank,)), age, record)).after.odds == pytest.approx(expected, abs=0.002)


@given(prospects, st.floats(0.08, 0.15), st.floats(0, 0.2))
def test_a_hundred_points_of_woba_since_the_rank_outweigh_strikeouts(prospect, few, more):
    stint, many = replace(prospect.stints[0], after_rank=True), few + more
    high = replace(stint, woba=stint.woba + 0.1, strikeouts=many)
    low = replace(stint, strikeouts=few)
    better, worse = (high, low) if prospect.role is Role.HITTER else (low, high)
    ahead, behind = (valued(replace(prospect, stints=(line,))).worth.surplus.mean for line in (better, worse))
    assert ahead > behind


def test_a_slugger_is_worth_more_than_a_slap_hitter_of_his_rank():
    slap, slugger = (
        typed("10", TypedLine("AA", 450, woba, strikeouts=strikeouts), Method.DEFAULT, age=21).worth.surplus.mean
        for woba, strikeouts in ((".280", "10%"), (".450", "27%"))
    )
    assert slugger > 1.5 * slap


def test_a_line_that_the_scouts_had_seen_is_mostly_old_news():
    def gap(**when):
        lines = (TypedLine("AA", 450, woba, strikeouts="20%", walks="9%") for woba in (".450", ".300"))
        good, bad = (typed("10", line, Method.DEFAULT, **when).after.odds.regular for line in lines)
        return good - bad

    assert gap() > 4 * gap(before_rank=True) > 0


@pytest.mark.parametrize("role", Role)
def test_a_rank_fades_after_a_year_and_a_poor_grade_never_improves(role):
    def by_age(opinion):
        days = (date(year, 3, 1) for year in (2026, 2025, 2024, 2022))
        return [valued(Prospect(role, replace(opinion, day=day))).worth.war.mean for day in days]

    new, last_years, old, older = by_age(Opinion((10,)))
    assert new == pytest.approx(last_years, rel=0.01)
    assert last_years > old > older
    assert len(set(by_age(Opinion(grade="35+")))) == 1


def test_only_a_debut_since_the_rank_is_news():
    unseen = Prospect(Role.HITTER, Opinion((30,), day=date(2025, 3, 1)))
    before, since = (valued(replace(unseen, debut=date(year, 9, 1))) for year in (2024, 2025))
    assert since.after.odds.regular > before.after.odds.regular == valued(unseen).after.odds.regular
    assert [revision.cause for revision in since.revisions] == [Cause.CALL_UP]


def test_surplus_is_discounted_from_when_he_is_likely_to_arrive():
    def at(level, **others):
        return valued(Prospect(Role.HITTER, Opinion((10,)), 20, (Stint(2025, level, 1e-6, 0.35),), **others))

    here, near, far = at(Level.SINGLE_A, debut=date(2025, 9, 1)), at(Level.TRIPLE_A), at(Level.SINGLE_A)
    assert (here.arrival, near.arrival, far.arrival) == (None, 2026, 2028)
    wait = PARAMETERS.roles[Role.HITTER].arrival.by_level[Level.SINGLE_A]
    assert far.worth.surplus.mean == pytest.approx(here.worth.surplus.mean / 1.08**wait)


@given(prospects)
def test_a_21_year_old_has_better_star_odds_than_a_24_year_old(prospect):
    young, old = (valued(replace(prospect, age=age)).after.odds.star for age in (21, 24))
    assert young > old


@given(prospects)
def test_better_results_never_count_against_him(prospect):
    (stint,), sign = prospect.stints, 1 if prospect.role is Role.HITTER else -1
    only_woba = replace(stint, strikeouts=None, walks=None)
    for line, better in (
        (stint, replace(stint, woba=stint.woba + sign * 0.03)),
        (stint, replace(stint, strikeouts=stint.strikeouts - sign * 0.03)),
        (stint, replace(stint, walks=stint.walks + sign * 0.01, woba=stint.woba + sign * 0.004)),
        (only_woba, replace(only_woba, woba=stint.woba + sign * 0.03)),
    ):
        assert (
            valued(replace(prospect, stints=(better,))).worth.war.mean
            > valued(replace(prospect, stints=(line,))).worth.war.mean
        )


@pytest.mark.parametrize("woba", [".200", ".330", ".500"])
@pytest.mark.parametrize("rank", ["1", "22", "90"])
def test_forty_plate_appearances_in_single_a_barely_move_anything(rank, woba):
    for before_rank, most in ((True, 0.03 if rank == "1" else 0.02), (False, 0.045)):
        found = typed(rank, TypedLine("A", 40, woba), Method.DEFAULT, age=19, before_rank=before_rank)
        assert np.abs(np.subtract(found.after.odds, found.before.odds)).max() < most


@pytest.mark.parametrize("role", Role)
def test_better_ranks_and_grades_are_worth_more(role):
    by_rank = [valued(Prospect(role, Opinion((rank,)))).worth.surplus.mean for rank in (1, 10, 11, 50, 100, 500)]
    by_grade = [valued(Prospect(role, Opinion(grade=grade))).worth.war.mean for grade in GRADE_WAR]
    assert by_rank == sorted(set(by_rank), reverse=True)
    assert by_grade == sorted(by_grade, reverse=True)
    for grade in ("55", "45", "35+"):
        published = GRADE_WAR[grade][role is Role.PITCHER]
        assert valued(Prospect(role, Opinion(grade=grade))).worth.war.mean == pytest.approx(published, rel=0.02)


@pytest.mark.parametrize("method", Method)
def test_a_fans_odds_are_the_prior_and_a_tier_ruled_out_stays_out(method):
    odds = TierOdds.of_percentages([0, 50, 30, 20])
    found = valued(
        Prospect(Role.HITTER, Opinion(odds=odds), 21, (Stint(2025, Level.DOUBLE_A, 500, 0.3, after_rank=True),)), method
    )
    assert found.before.odds == pytest.approx(tuple(odds))
    assert found.after.odds.bust == 0
    assert sum(found.after.odds) == pytest.approx(1)
    assert found.after.odds.star < 0.2


def test_official_lines_become_stints_without_the_majors():
    line = Line.from_box(ab=90, h=30, double=5, hr=5, walks=10, so=20, games=4, starts=3)
    rows = [SeasonLine(1, Role.PITCHER, 2025, line, level) for level in (Level.MAJORS, Level.HIGH_A)]
    (stint,) = stints_of([*rows, SeasonLine(1, Role.PITCHER, 2025, Line(), Level.ROOKIE)])
    assert stint == Stint(2025, Level.HIGH_A, 100, pytest.approx(0.617 * 0.4 + 0.324 * 50 / 90), 0.2, 0.1, 0.75)


def test_surplus_by_hand():
    # Two wins a year are worth $9.76M: three years at $390,000, then at 40, 60 and 80% of that.
    gains = [9.37, 9.37, 9.37, 5.856, 3.904, 1.952]
    expected = sum(gain * 1e6 / 1.08**year for year, gain in enumerate(gains))
    assert market_of(2008).surplus(np.array([0.0, 0.1, 12.0])) == pytest.approx([0, 0, expected])
