"""A prospect's valuation, and the money behind it."""

from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts.spec import Bars, BarSeries, Chart, Ink, Style
from bot.ui.words import chance, join, number, plain, turns
from core.outcomes import Role
from core.prospects import classic
from core.prospects.money import Money
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import LADDER
from core.prospects.tiers import TIERS, Estimate, Odds
from core.prospects.valuation import Method, Valuation
from core.stats import STATS

MONEY_BUTTONS = ((Button("Money settings", button_id("prospect_money")),),)
_MEANINGS = ("never arrives, or adds nothing", "under 2 WAR a year", "2 to 4 WAR a year", "4 or more WAR a year")
_SEASONS_SHOWN = 3
_VISIBLE_MOVE = 0.02
_VISIBLE_PULL = 0.04
_SIGN_WORDS = {
    "level": "his level",
    "age": "his age",
    "woba": "wOBA",
    "strikeouts": "strikeouts",
    "walks": "walks",
    "starting": "his share of starts",
}


def dollars(amount: float) -> str:
    millions = amount / 1e6
    return "$0" if millions < 0.05 else f"${millions:,.{millions < 9.95:d}f}M"


def worth(surplus: Estimate) -> str:
    return f"{dollars(surplus.mean)}, likely {dollars(surplus.low)} to {dollars(surplus.high)}"


def wins(war: Estimate) -> str:
    return f"{war.mean:.1f} WAR, likely {war.low:.0f} to {war.high:.0f}"


def odds_line(odds: Odds) -> str:
    """Print "20% bust, 50% contributor, 20% everyday, 10% star"."""
    return ", ".join(f"{chance(share)} {tier}" for tier, share in zip(TIERS, odds, strict=True))


def standing(opinion: Opinion) -> str:
    """Print "No. 22 (average of 31, 14 and 22), 55 FV"."""
    if opinion.odds:
        return ", ".join(f"{100 * share:.3g}% {tier}" for tier, share in zip(TIERS, opinion.odds, strict=True))
    averaged = f" (average of {join([str(rank) for rank in opinion.ranks])})" if len(opinion.ranks) > 1 else ""
    parts = (opinion.rank and f"No. {int(opinion.rank + 0.5)}{averaged}", opinion.grade and f"{opinion.grade} FV")
    return ", ".join(part for part in parts if part) or "unranked"


def valuation_card(name: str | None, valuation: Valuation, own: Valuation | None = None, note: str = "") -> Card:
    """Show a valuation, beside the one from the caller's own odds if given."""
    prospect, before, after = valuation.prospect, valuation.before.odds, valuation.after.odds
    regular = after.everyday + after.star
    move = regular - before.everyday - before.star
    was = chance(regular - move)
    moved = "" if was == chance(regular) else f", {'up' if move > 0 else 'down'} from {was} before his record"
    age = "" if prospect.age is None else f", age {int(prospect.age)}"
    fields = [
        Field("What he may become", _tiers(before, after)),
        Field("Starting point", f"{prospect.role.title()}{age}: {_starting_point(valuation)}{note}"),
        Field("His record", _record(prospect) + _reasons(valuation)),
    ]
    if valuation.steps:
        fields.append(Field("The classic method's working", _working(prospect.role, valuation.steps)))
    if own:
        summary = f"{wins(own.war)}. Surplus value {worth(own.surplus)}."
        fields.append(Field("From your own odds", f"{odds_line(own.after.odds)}.\n{summary}"))
    footer = f"Likely is the middle 80% of outcomes. Surplus is value less pay, in {valuation.money.year} money."
    if valuation.method is Method.CLASSIC:
        footer = f"The classic method is far too sure of itself: the default's odds hold up better. {footer}"
    return Card(
        f"{plain(name) if name else 'This prospect'}: worth about {dollars(valuation.surplus.mean)}",
        f"**{chance(regular).capitalize()}** to be an everyday player or better{moved}.\n"
        f"Over six years of club control: **{wins(valuation.war)}**. Surplus value **{worth(valuation.surplus)}**.",
        tuple(fields),
        footer,
        Tone.NEUTRAL if abs(move) < _VISIBLE_MOVE else Tone.GOOD if move > 0 else Tone.BAD,
        _chart(valuation, own),
        MONEY_BUTTONS,
    )


def money_card(money: Money) -> Card:
    shares = join([f"{share:.0%}" for share in money.arbitration_shares])
    figures = {
        "dollars_per_win": ("A win", f"${money.dollars_per_win:,.0f}"),
        "minimum_salary": ("Minimum salary", f"${money.minimum_salary:,.0f}"),
        "arbitration_shares": ("Arbitration pay", f"{shares} of his market value" if shares else "None"),
        "discount_rate": ("Discount rate", f"{money.discount_rate * 100:g}% a year"),
    }
    return Card(
        f"The money behind surplus value ({money.year})",
        "Surplus is what his wins would cost on the open market, less his pay. His WAR is spread evenly over six "
        "years and discounted to the first. He earns the minimum until arbitration, and no year counts as a loss.",
        tuple(Field(name, f"{figure}\nFrom {money.sources[key]}.") for key, (name, figure) in figures.items()),
    )


def _reasons(valuation: Valuation) -> str:
    """Say which parts of the record counted, since a high wOBA can come with falling odds."""
    if not valuation.pulls:
        return ""
    prospect = valuation.prospect
    # A rate that was not typed is inferred from wOBA, and is no reason of its own.
    unknown = {name for name in ("strikeouts", "walks") if any(getattr(s, name) is None for s in prospect.stints)}
    pulls = {words: getattr(valuation.pulls, name) for name, words in _SIGN_WORDS.items() if name not in unknown}
    sentences = [
        f"{heading}: {join(found)}."
        for heading, sign in (("In his favour", 1), ("Against him", -1))
        if (found := [words for words, pull in pulls.items() if sign * pull > _VISIBLE_PULL])
    ]
    if sentences and prospect.opinion:
        sentences.append("Scouts have seen his results too, so the higher his standing, the more it takes to raise it.")
    before, after = valuation.before.odds, valuation.after.odds
    if after.bust < before.bust and after.star < before.star:
        sentences.append("Knowing more about him makes both surprises, bust and star, less likely.")
    return f"\n{' '.join(sentences)}" if sentences else ""


def _tiers(before: Odds, after: Odds) -> str:
    rows = zip(TIERS, map(chance, before), map(chance, after), _MEANINGS, strict=True)
    return "\n".join(
        f"{tier.title()}: {'' if old == new else f'{old} → '}**{new}** ({meaning})" for tier, old, new, meaning in rows
    )


def _starting_point(valuation: Valuation) -> str:
    opinion = valuation.prospect.opinion
    if opinion.odds:
        return "your own odds."
    if not opinion:
        return "no rank or grade, so he starts as a typical member of a club's top 30. A rank sharpens this a lot."
    if valuation.method is Method.CLASSIC and opinion.rank:
        return f"{standing(Opinion(opinion.ranks))}, in the {classic.group_name(classic.group_of(opinion.rank))} group."
    return f"{standing(opinion)}."


def _record(prospect: Prospect) -> str:
    if not prospect.stints:
        return "He has no minor-league line here, so nothing has moved. You can type one: level, pa and woba."
    stints = sorted(prospect.stints, key=lambda stint: (-stint.season, stint.level))
    shown = [stint for stint in stints if stint.season > stints[0].season - _SEASONS_SHOWN][:8]
    allowed = " allowed" if prospect.role is Role.PITCHER else ""
    rows = []
    for stint in shown:
        woba = None if stint.woba is None else f"{_woba(stint.woba)} wOBA{allowed}"
        rates = (
            f"{rate:.0%} {name}" for name, rate in (("K", stint.strikeouts), ("BB", stint.walks)) if rate is not None
        )
        figures = ", ".join(filter(None, (f"{stint.pa:,.0f} {turns(prospect.role)}", woba, *rates)))
        rows.append(f"{stint.season} {LADDER[stint.level].name}: {figures}")
        if stint.equivalent is not None:
            rows[-1] = (
                f"{stint.pa:,.0f} {turns(prospect.role)} with a major-league equivalent of {_woba(stint.equivalent)} "
                f"wOBA{allowed}. If that is what he really did in the minors, give the level too."
            )
    return "\n".join(rows)


def _working(role: Role, steps: classic.Steps) -> str:
    chances = ", ".join(
        f"{tier} ({_woba(woba)}) {f'{likelihood * 100:.3g}%' if likelihood >= 1e-6 else 'under 0.0001%'}"
        for tier, woba, likelihood in zip(TIERS, classic.TIER_WOBAS, steps.likelihoods, strict=True)
    )
    return (
        f"A major-league {_woba(steps.translated_woba)} wOBA makes {steps.war:.1f} WAR, as would hitting "
        f"{_woba(steps.equivalent_woba)} in a {_woba(classic.LEAGUE_WOBA)} league. That is {steps.successes:,} "
        f"successes in {steps.pa:,} {turns(role)}. The chance of exactly that: {chances}."
    )


def _woba(woba: float) -> str:
    return number(STATS["woba"], woba)


def _chart(valuation: Valuation, own: Valuation | None) -> Chart:
    series = [BarSeries("Before his record", Ink.BEFORE, tuple(valuation.before.odds))]
    if valuation.prospect.stints:
        series.append(BarSeries("After his record", Ink.HOUSE, tuple(valuation.after.odds)))
    if own:
        series.append(BarSeries("From your odds", Ink.FAN, tuple(own.after.odds)))
    bars = Bars("What he may become", Style.CHANCE, tuple(tier.title() for tier in TIERS), tuple(series))
    return Chart(f"Tier odds: {odds_line(valuation.after.odds)}.", (bars,))
