"""`smallsample prospect`: value one prospect from typed numbers, with nothing stored."""

from typing import Annotated, Literal

import typer
from typer import Option

from bot.cli.output import JsonFlag, print_card, print_json


def register(cli: typer.Typer) -> None:
    cli.command()(prospect)


def prospect(
    rank: Annotated[
        list[str] | None, Option(help="His place among all prospects. Repeat it to average several.")
    ] = None,
    fv: Annotated[str | None, Option(help="His scouting grade (future value), such as 55 or 45+.")] = None,
    odds: Annotated[
        tuple[float, float, float, float] | None,
        Option(help="Your own percentages for bust, contributor, everyday and star, in place of a rank."),
    ] = None,
    ranked: Annotated[str | None, Option(help="When he was ranked, such as July 15. By default, preseason.")] = None,
    age: Annotated[float | None, Option(help="His age now.")] = None,
    level: Annotated[
        str | None, Option(help="AAA, AA, A+, A, A- or Rookie. Without it, the wOBA is a major-league equivalent.")
    ] = None,
    pa: Annotated[int | None, Option(help="Plate appearances, or batters faced.")] = None,
    woba: Annotated[str | None, Option(help="His wOBA; for a pitcher, the wOBA he allowed.")] = None,
    war: Annotated[float | None, Option(help="In place of wOBA: his line's worth in major-league WAR.")] = None,
    strikeouts: Annotated[str | None, Option(help="His strikeout rate, such as 21%.")] = None,
    walks: Annotated[str | None, Option(help="His walk rate, such as 10%.")] = None,
    before_rank: Annotated[bool, Option("--before-rank", help="His line came before the rank.")] = False,
    role: Literal["hitter", "pitcher"] = "hitter",
    method: Literal["default", "classic"] = "default",
    fielding_runs: Annotated[float | None, Option(help="Classic only: runs above an average fielder.")] = None,
    position: Annotated[str | None, Option(help="Classic only: C, SS, CF, 1B and so on.")] = None,
    level_weights: Annotated[bool, Option("--level-weights", help="Classic only: count the minors for less.")] = False,
    money_year: Annotated[int | None, Option(help="Use 2008's or 2026's money as published.")] = None,
    show_money: Annotated[bool, Option("--show-money", help="Also print the money settings.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give a prospect's odds of each tier, and his surplus value."""
    import msgspec

    from bot.clock import SystemClock, baseball_day
    from bot.features.prospects.money import money_of
    from bot.features.prospects.valuation_card import money_card, valuation_card
    from bot.parameters import load_parameters
    from bot.settings import Settings
    from core.errors import Refusal
    from core.outcomes import Role
    from core.prospects.prospect import Opinion, Prospect
    from core.prospects.tiers import TierOdds
    from core.prospects.typed import TypedLine, ValueRequest, dated, read_opinion, read_request
    from core.prospects.valuation import Method, value

    today, parameters = baseball_day(SystemClock().now()), load_parameters().prospects
    opinion = read_opinion(", ".join(rank) if rank else None, fv)
    if odds and opinion:
        raise Refusal("Your own odds take the place of a rank or a grade, so give only one: `--odds 20 50 20 10`.")
    request = ValueRequest(
        dated(Opinion(odds=TierOdds.of_percentages(odds)) if odds else opinion, ranked, today),
        TypedLine(level, pa, woba, war, strikeouts, walks),
        age=age,
        fielding_runs=fielding_runs,
        position=position,
        level_weights=level_weights,
        before_rank=before_rank,
    )
    subject, extras = read_request(request, Prospect(Role(role), Opinion()), today, parameters)
    valuation = value(subject, today, parameters, money_of(Settings(), money_year), Method(method), extras)
    if as_json:
        surplus = valuation.worth.surplus
        print_json(
            {
                "odds": valuation.after.odds._asdict(),
                "prior": valuation.before.odds._asdict(),
                "war": valuation.worth.war._asdict(),
                "surplus_value": surplus.mean,
                "surplus_range": [surplus.low, surplus.high],
                "arrival": valuation.arrival,
                "has_line": bool(subject.stints),
                **msgspec.to_builtins({"method": method, "steps": valuation.steps, "money": valuation.money}),
            }
        )
        return
    print_card(valuation_card(None, valuation))
    if show_money:
        print_card(money_card(valuation.money))
