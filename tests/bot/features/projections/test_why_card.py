from dataclasses import replace

import pytest
from msgspec import structs

from bot.features.projections.subjects import Subject
from bot.features.projections.why_card import why_card
from bot.seasons.records import Record
from core.outcomes import Role
from core.stats import STATS
from tests.core.house.test_model import HOUSE, LEAGUE, STARTER, hitter
from tests.core.house.test_signs import LAST_YEAR, PITCHES, in_games


def card_of(facts, stat):
    record = Record(facts.player, facts.role, LEAGUE)
    vars(record).update(facts=facts, line=HOUSE.outlooks([facts], LEAGUE)[0].banked)
    return why_card(Subject(record, stat, (), ""), HOUSE.explain(facts, LEAGUE, stat))


@pytest.mark.parametrize("stat", STATS.values(), ids=STATS)
def test_every_stat_is_explained_and_no_missing_input_is_named(stat):
    card = card_of(hitter(games=8) if stat.role is Role.HITTER else STARTER, stat)
    assert ("True talent" in card.text) == stat.has_talent
    assert not any(word in card.text for word in ("nan", "Steamer", "whiffs", "swings", "contact"))


def test_the_leagues_level_is_the_same_for_a_base_stealer_as_for_anyone():
    facts = hitter(games=8)
    thief = replace(facts, past=tuple(structs.replace(row, line=row.line._replace(sb=60)) for row in facts.past))
    slow, fast = (card_of(each, STATS["sb"]).text.splitlines() for each in (facts, thief))
    assert slow[0] == fast[0]
    assert fast[1].startswith("His earlier seasons: **+")


def test_a_faster_fastball_is_told_and_counted():
    facts = in_games(replace(STARTER, statcast=(LAST_YEAR,)), PITCHES, pitch_speed=92, fastballs=50, fastball_speed=92)
    card = card_of(facts, STATS["p_k"])
    assert "His whiffs, strikes and speed: **+" in card.text
    assert "His fastball is up 2.0 mph" in card.fields[0].value
