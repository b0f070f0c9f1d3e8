from datetime import date
from itertools import count

from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from core.game_lines import Credit, GameLine
from core.ledger import Entry, Reach, as_seen, later_part, merge, season_line
from core.outcomes import OUTCOME_COUNT, Line, Outcome, Role

HR, OUT, K = Outcome.HOME_RUN, Outcome.OUT, Outcome.STRIKEOUT
_ids = count(1)


def april(day):
    return date(2015, 4, day)


def typed(day, *outcomes, line=None, reach=Reach.PLAYS, number=1, follows=0, at=0.0):
    line = line or Line.of(outcomes)
    return Entry(1, 1, 1, Role.HITTER, 2015, april(day), number, reach, line, outcomes, at, follows, next(_ids))


def official(day, *outcomes, final=True, number=1):
    turns = tuple(Credit(index, outcome, 100.0 * index, 100.0 * index + 5) for index, outcome in enumerate(outcomes, 1))
    game = (day * 10 + number, 1, Role.HITTER, 2015, april(day), number, Line.of(outcomes), final)
    return GameLine(*game, seen_at=turns[-1].seen_at, credits=turns)


def total(official_lines, entries):
    return Line(*season_line(merge(official_lines, entries))[:OUTCOME_COUNT])


def after(ledger, day, moment=0.0):
    return Line.total(later_part(piece, april(day), moment) for piece in ledger)


@given(st.lists(st.tuples(st.integers(1, 9), st.lists(st.sampled_from(Outcome), min_size=1, max_size=5))), st.randoms())
def test_order_and_batching_never_change_the_line(games, random):
    singly = [(day, outcome) for day, outcomes in games for outcome in outcomes]
    random.shuffle(singly)
    batched = total([], [typed(day, *outcomes) for day, outcomes in games])
    assert batched == total([], [typed(*play) for play in singly]) == Line.of(outcome for _, outcome in singly)


def test_a_typed_play_stands_in_until_the_official_record_reaches_it():
    entries = [typed(6, HR, follows=1)]
    assert total([official(6, OUT, final=False)], entries) == Line(out=1, hr=1)
    assert total([official(6, OUT, Outcome.DOUBLE, final=False)], entries) == Line(out=1, double=1)
    assert total([official(6, OUT)], entries) == Line(out=1)
    assert total([official(7, K)], entries) == Line(so=1)


def test_the_first_game_of_a_doubleheader_does_not_replace_the_second():
    assert total([official(6, OUT)], [typed(6, HR), typed(6, K, number=2)]) == Line(out=1, so=1)


def test_a_box_score_replaces_the_game_so_far():
    box = Line(hr=2, single=1, out=2)
    assert total([], [typed(6, HR), typed(6, line=box, reach=Reach.GAME)]) == box
    assert total([], [typed(6, K), typed(6, line=box, reach=Reach.GAME), typed(6, HR)]) == box.plus(Line(hr=1))


def test_totals_replace_what_they_cover_whenever_they_were_typed():
    totals = Line(hr=3, out=30)
    entries = [typed(6, HR), typed(20, line=totals, reach=Reach.TOTALS), typed(7, K), typed(21, HR)]
    assert total([], entries) == Line(hr=4, out=30)
    assert total([], [*entries, typed(10, line=Line(hr=9, out=9), reach=Reach.TOTALS)]) == Line(hr=4, out=30)
    assert total([official(22, OUT)], entries) == Line(out=1)


def test_an_official_total_covers_typed_games():
    through = GameLine(0, 1, Role.HITTER, 2015, april(10), 0, Line(hr=1, out=20))
    assert total([through], [typed(10, HR), typed(11, K)]) == Line(hr=1, out=20, so=1)


def test_only_later_plays_of_the_same_game_update_a_prior():
    assert (
        after(merge([official(6, HR, K, OUT)], []), 6, moment=150.0).counts.tolist()
        == Line(so=1, out=1).counts.tolist()
    )


def test_totals_that_straddle_a_prior_do_not_update_it_but_later_ones_do():
    first = typed(20, line=Line(hr=9, out=40), reach=Reach.TOTALS)
    second = typed(30, line=Line(hr=10, out=70), reach=Reach.TOTALS)
    ledger = merge([], [typed(16, OUT), first, second])
    assert (after(ledger, 15).hr, after(ledger, 15).out) == (1, 31)


def test_a_spoiler_delay_hides_plays_seen_too_recently():
    game = official(6, OUT, HR)
    assert [(seen.line.pa, seen.line.hr, seen.final) for seen in as_seen([game], 150.0)] == [(1, 0, False)]
    assert list(as_seen([game], 50.0)) == []
    assert list(as_seen([game], 500.0)) == [game]


def test_a_pitcher_s_plays_bring_their_innings_with_them():
    start = Line(so=6, out=12, single=4, outs_recorded=18)
    entries = [typed(6, K, K, OUT), typed(7, K), typed(7, line=start, reach=Reach.GAME)]
    pitched = [structs.replace(entry, role=Role.PITCHER) for entry in entries]
    assert season_line(merge([], pitched)).outs_recorded == 21
