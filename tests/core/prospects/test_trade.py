from datetime import date

import numpy as np
import pytest

from bot.parameters import load_parameters
from core.errors import Refusal
from core.outcomes import Role
from core.prospects.contracts import value_contract
from core.prospects.money import market_of
from core.prospects.packages import read_package
from core.prospects.parameters import Aging
from core.prospects.prospect import Opinion, Prospect
from core.prospects.terms import ContractTerms
from core.prospects.trade import weigh
from core.prospects.valuation import value

PARAMETERS, MONEY = load_parameters().prospects, market_of(2026)
DEADLINE, WINTER = date(2026, 7, 31), date(2026, 12, 1)
SKUBAL = ContractTerms(war=6, years=2, salary=20e6)


def contract(terms, today=DEADLINE, age=28, aging=PARAMETERS.roles[Role.HITTER].aging):
    return value_contract(terms, terms.war, 2026 + (today is WINTER), age, today, aging, MONEY)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Tarik Skubal 6 WAR 2 years $20M", SKUBAL),
        ("Tarik Skubal, 6 WAR a year, 2 years of control and $20,000,000", SKUBAL),
        ("Tarik Skubal (6 fWAR, 2 yrs, 20 million a year)", SKUBAL),
        ("Tarik Skubal: 6 WAR/yr for 2 years at $20M/yr", SKUBAL),
        ("Tarik Skubal 2 years/$40M", ContractTerms(years=2, total=40e6)),
        ("Tarik Skubal 2 years for $40 million", ContractTerms(years=2, total=40e6)),
        ("Tarik Skubal through 2027 arb age 29", ContractTerms(through=2027, arbitration=1, age=29)),
        ("Tarik Skubal -0.5 WAR rental $800k, 29 years old", ContractTerms(-0.5, 1, salary=800e3, age=29)),
    ],
)
def test_terms_as_people_type_them(text, terms):
    [item, prospect] = read_package(f"{text}, #40 hitter")
    assert (item.name, item.terms, prospect.opinion) == ("tarik skubal", terms, Opinion((40,)))


def test_a_second_set_of_terms_is_a_second_player():
    assert [item.terms.war for item in read_package("4 WAR, 2 years, $9M, 3 WAR, 1 year, $5M")] == [4, 3]


@pytest.mark.parametrize(
    "text", ["4 WAR 5 WAR", "40 WAR", "4 WAR $20", "Al Ito #5 2 years", "4 WAR 2 years 20", "3-4 WAR", "4 WAR -$5M"]
)
def test_unclear_terms_are_refused(text):
    with pytest.raises(Refusal):
        read_package(text)


def test_a_deadline_contract_by_hand():
    found = contract(SKUBAL, aging=Aging(0.9, -0.1, 0, 1, 0, 0))
    left, wait = 59 / 185, 239 / 365.25
    assert list(found.seasons) == [2026, 2027]
    assert found.worth.war.mean == pytest.approx(6 * left + 5.3)
    expected = (6 * 11.23e6 - 20e6) * left + (5.3 * 11.23e6 - 20e6) / 1.07**wait
    assert found.worth.surplus.mean == pytest.approx(expected, rel=1e-3)
    assert found.worth.war.high - found.worth.war.mean == pytest.approx(1.2816 * (left + 1) ** 0.5, rel=0.02)


def test_age_costs_wins_and_a_salary_is_owed_regardless():
    young, old = (contract(ContractTerms(3, 6, salary=30e6), WINTER, age).worth for age in (25, 34))
    assert young.war.mean > 2 * old.war.mean
    assert old.surplus.mean < -50e6
    assert contract(ContractTerms(3, 3, arbitration=1), WINTER).worth.surplus.mean > 30e6


@pytest.mark.parametrize(
    "terms",
    [
        ContractTerms(4, 1.5, salary=1e6),
        ContractTerms(4, through=2026, salary=1e6),
        ContractTerms(4, 16, salary=1e6),
        ContractTerms(4, 2),
    ],
)
def test_an_impossible_winter_contract_is_refused(terms):
    with pytest.raises(Refusal):
        contract(terms, WINTER)


def test_a_trade_agrees_with_simulation():
    top, good, fair = (
        value(Prospect(Role.HITTER, Opinion((r,))), WINTER, PARAMETERS, MONEY).worth for r in (3, 40, 90)
    )
    random = np.random.default_rng(1)
    for get, give in (([top], [good, fair]), ([contract(SKUBAL).worth], [good, fair])):
        for margin, measure in zip(weigh(get, give), ("dollars", "wins"), strict=True):
            ours, theirs = (
                sum(random.choice(getattr(one, measure), 50_000, p=one.chances) for one in side) for side in (get, give)
            )
            gap = ours - theirs
            assert margin[1:] == pytest.approx([(gap > 0).mean(), (gap == 0).mean(), (gap < 0).mean()], abs=0.01)
            assert margin.size == pytest.approx([gap.mean(), *np.quantile(gap, [0.1, 0.9])], abs=0.04 * gap.std())
