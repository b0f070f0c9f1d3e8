"""A prospect's valuation, and the money behind it."""

from collections.abc import Sequence

from bot.features.prospects.wording import dollars, likely_dollars, odds_line, standing, when, wins
from bot.ui.card import Button, Card, Field, Tone, button_id
from bot.ui.charts.spec import Bars, BarSeries, Chart, Ink
from bot.ui.words import chance, join, number, pa_unit, plain
from core.outcomes import Role
from core.prospects import classic
from core.prospects.default import EXPECTATIONS, Cause, Revision
from core.prospects.money import Money
from core.prospects.prospect import Opinion, Prospect
from core.prospects.record import LADDER, Stint
from core.prospects.tiers import TIERS, TierOdds
from core.prospects.valuation import Method, Valuation
from core.stats import STATS, Style

MONEY_BUTTONS = ((Button("Money settings", button_id("prospect_money")),),)
_HEADINGS = {
    Cause.WHOLE_RECORD: "His record",
    Cause.BEFORE_RANK: "His record before that",
    Cause.OLD_RANK: "An old ranking",
    Cause.SINCE_RANK: "His record since",
    Cause.CALL_UP: "Called up to the majors",
}
_OLD_NEWS = (Cause.WHOLE_RECORD, Cause.BEFORE_RANK)
_MEANINGS = ("under 2 WAR a year", "2 to 4 WAR a year", "4 or more WAR a year")
_NO_RECORD = "He has no minor-league line that counts here. You can type one: level, pa and woba."
_SEASONS_SHOWN = 3
_STINTS_SHOWN = 5
_VISIBLE_MOVE = 0.02
_VISIBLE_PULL = 0.04
_SIGN_WORDS = {
    EXPECTATIONS: ("low expectations", "high expectations"),
    "level": ("being near the majors", "being far from the majors"),
    "age": ("his youth", "his age"),
    "woba": ("wOBA", "wOBA"),
    "strikeouts": ("strikeouts", "strikeouts"),
    "walks": ("walks", "walks"),
    "starting": ("being a starter", "working in relief"),
}


def valuation_card(name: str | None, valuation: Valuation, own: Valuation | None = None, note: str = "") -> Card:
    """Show a valuation, beside the one from the caller's own odds if given."""
    prospect, worth, after = valuation.prospect, valuation.worth, valuation.after.odds
    before, then = _baseline(valuation)
    move, was = after.regular - before.regular, chance(before.regular)
    moved = "" if was == chance(after.regular) else f", {'up' if move > 0 else 'down'} from {was} {then}"
    age = "" if prospect.age is None else f", age {int(prospect.age)}"
    fields = [
        Field("What he may become", _tiers(before, after, has_debuted=prospect.debut is not None)),
        Field("Starting point", f"{prospect.role.title()}{age}: {_starting_point(valuation)}{note}"),
        *(_revision(revision, prospect) for revision in valuation.revisions),
    ]
    if not any(revision.stints for revision in valuation.revisions):
        fields.append(Field("His record", _record(prospect.stints, prospect.role) or _NO_RECORD))
    if valuation.steps:
        fields.append(Field("The classic method's working", _working(prospect.role, valuation.steps)))
    if own:
        summary = (
            f"{wins(own.worth.war)}. Worth {dollars(own.worth.surplus.mean)}, {likely_dollars(own.worth.surplus)}."
        )
        fields.append(Field("From your own odds", f"{odds_line(own.after.odds)}.\n{summary}"))
    footer = f"Likely is the middle 80% of outcomes. Surplus is value less pay, in {valuation.money.year} money."
    if valuation.method is Method.CLASSIC:
        footer = f"The classic method is far too sure of itself: the default's odds hold up better. {footer}"
    arrival = f" from about {valuation.arrival}" if valuation.arrival else ""
    return Card(
        f"{plain(name) if name else 'This prospect'}: worth about {dollars(worth.surplus.mean)}",
        f"**{chance(after.regular).capitalize()}** to be an everyday player or better{moved}.\n"
        f"Over six years of club control{arrival}: **{wins(worth.war)}**. "
        f"His surplus value is {likely_dollars(worth.surplus)}.",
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
        "Surplus is what his wins would cost on the open market, less his pay, discounted to today. A prospect's WAR "
        "is spread evenly over six years from his likely arrival. He earns the minimum until arbitration, and no year "
        "counts as a loss. A major leaguer's typed salary is owed however he plays.",
        tuple(Field(name, f"{figure}\nFrom {money.sources[key]}.") for key, (name, figure) in figures.items()),
    )


def _baseline(valuation: Valuation) -> tuple[TierOdds, str]:
    """Return the odds that today's are set against, and when they held."""
    news = [revision for revision in valuation.revisions if revision.cause not in _OLD_NEWS]
    if not news:
        return valuation.before.odds, "before his record"
    return news[0].before.odds, "when you gave your odds" if valuation.prospect.opinion.odds else "when he was ranked"


def _revision(revision: Revision, prospect: Prospect) -> Field:
    then, now = chance(revision.before.odds.regular), chance(revision.after.odds.regular)
    heading = f"{_HEADINGS[revision.cause]}: {f'still {now}' if then == now else f'{then} → {now}'}"
    if revision.cause is Cause.OLD_RANK:
        return Field(heading, "A rank fades once it is a year old and he is not yet a regular. Give a newer one.")
    if revision.cause is Cause.CALL_UP:
        return Field(heading, "His club thought him ready. How he has done there is for `/project`.")
    lines = [_record(revision.stints, prospect.role)]
    if any(stint.pa % 1 for stint in revision.stints):
        lines.append("That season is divided by the calendar, not game by game.")
    if revision.cause is Cause.BEFORE_RANK:
        lines.append("The scouts had seen this, so only what they tend to underrate counts for much.")
    if then != now:
        lines.append(_reasons(revision))
    return Field(heading, "\n".join(lines))


def _reasons(revision: Revision) -> str:
    """Name what moved him, strongest first, and then what pulled the other way."""
    direction = 1 if revision.after.odds.regular > revision.before.odds.regular else -1
    pulls = sorted(revision.pulls.items(), key=lambda each: -abs(each[1]))
    sentences = []
    for sign in (direction, -direction):
        side = [(name, abs(pull)) for name, pull in pulls if sign * pull > 0]
        # However small the move, it has a reason.
        names = [name for name, size in side if size > _VISIBLE_PULL] or [name for name, _ in side][: sign == direction]
        if names:
            words = join([_SIGN_WORDS[name][sign < 0] for name in names])
            sentences.append(f"{'In his favor' if sign > 0 else 'Against him'}: {words}.")
    return " ".join(sentences)


def _tiers(before: TierOdds, after: TierOdds, *, has_debuted: bool) -> str:
    meanings = ("adds nothing" if has_debuted else "never arrives, or adds nothing", *_MEANINGS)
    rows = zip(TIERS, map(chance, before), map(chance, after), meanings, strict=True)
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
    return f"{standing(opinion)} {when(opinion)}."


def _record(stints: Sequence[Stint], role: Role) -> str:
    stints = sorted(stints, key=lambda stint: (-stint.season, stint.level))
    shown = [stint for stint in stints if stint.season > stints[0].season - _SEASONS_SHOWN][:_STINTS_SHOWN]
    allowed = " allowed" if role is Role.PITCHER else ""
    rows = []
    for stint in shown:
        woba = None if stint.woba is None else f"{_woba(stint.woba)} wOBA{allowed}"
        rates = (
            f"{rate:.0%} {name}" for name, rate in (("K", stint.strikeouts), ("BB", stint.walks)) if rate is not None
        )
        figures = ", ".join(filter(None, (f"{stint.pa:,.0f} {pa_unit(role)}", woba, *rates)))
        rows.append(f"{stint.season} {LADDER[stint.level].name}: {figures}")
        if stint.equivalent is not None:
            rows[-1] = (
                f"{stint.pa:,.0f} {pa_unit(role)} with a major-league equivalent of {_woba(stint.equivalent)} "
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
        f"successes in {steps.pa:,} {pa_unit(role)}. The chance of exactly that: {chances}."
    )


def _woba(woba: float) -> str:
    return number(STATS["woba"], woba)


def _chart(valuation: Valuation, own: Valuation | None) -> Chart:
    before, then = _baseline(valuation)
    series = [BarSeries("Now", Ink.HOUSE, tuple(valuation.after.odds))]
    if before != valuation.after.odds:
        series.insert(0, BarSeries(then.capitalize(), Ink.BEFORE, tuple(before)))
    if own:
        series.append(BarSeries("From your odds", Ink.FAN, tuple(own.after.odds)))
    bars = Bars("What he may become", Style.CHANCE, tuple(tier.title() for tier in TIERS), tuple(series))
    return Chart(f"Tier odds: {odds_line(valuation.after.odds)}.", (bars,))
