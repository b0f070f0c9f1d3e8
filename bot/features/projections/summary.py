"""The body that every projection card shares: the answer first, then the house's view and the fan's."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from msgspec import structs

from bot.features.projections.subjects import FanView, Projections
from bot.seasons.records import Record
from bot.ui import beliefs, words, workload
from bot.ui.card import Button, Card, Emphasis, Field, Tone, button_id
from core.outcomes import Role
from core.people import RosterStatus
from core.priors import Prior, Terms
from core.projection import Projection
from core.stats import STATS, TIME_STAT, Stat

STATUS_NAMES = {
    RosterStatus.SHORT_INJURY: "On the injured list",
    RosterStatus.LONG_INJURY: "On the 60-day injured list",
    RosterStatus.MINORS: "In the minors",
    RosterStatus.INACTIVE: "On no active roster",
}
RANGE_NOTE = '"Likely" means an 80% chance.'
HOUSE = "The house (the bot's own model)"
HOUSE_NOTE = "The house is the bot's own model."
_HARDLY_PLAYS = 10  # Plate appearances.
_PACE_ONLY = ("w", "sv")  # They say more of his job and his club than of his talent.


def summary_card(title: str, projections: Projections, *, footer: str = "") -> Card:
    """Each view's final figure stands once: in the headline for the first, and in its own field for any other."""
    house = breakdown(projections.house, projections.house_before, with_final=projections.fan is not None)
    fields = [Field(HOUSE, house)] if house else []
    fields += prior_fields(projections)
    fields.append(Field(f"{projections.record.season} so far", so_far(projections.record, projections.stat)))
    notes = " ".join(filter(None, (footer, RANGE_NOTE * (not projections.house.is_done), projections.caveat)))
    text = "\n".join(filter(None, (headline(projections), status_note(projections))))
    return Card(title, text, tuple(fields), notes, _tone(projections))


def prior_fields(projections: Projections) -> list[Field]:
    fields = []
    for fan in projections.fans:
        prior, is_first = fan.prior, fan is projections.fan
        if prior.on_total:
            view = "" if is_first else _headed(fan.now, fan.before)
        else:
            view = breakdown(fan.now, fan.before, prior.terms, with_final=not is_first)
        name = f"Prior: {beliefs.said(prior.stat, prior.terms.guesses)}"
        body = filter(None, (view, _scenarios(fan), f"Saved by {fan.name}"))
        fields.append(Field(words.plain(name), "\n".join(body)))
    return fields


def kept_private(projections: Projections, make: Callable[[Projections], Card]) -> Card:
    """Make a public card without the priors that are not shared here, and show those to their owner alone."""
    hidden = [fan for fan in projections.fans if not fan.shared]
    if not hidden:
        return make(projections)
    prior = hidden[0].prior
    share = Button("Share this prior here", button_id("share", prior.player_id, prior.stat_key), Emphasis.MAIN)
    aside = structs.replace(make(projections), buttons=((share,),), private=True)
    public = make(replace(projections, fans=tuple(fan for fan in projections.fans if fan.shared)))
    return structs.replace(public, aside=aside)


def headline(projections: Projections) -> str:
    """Print "Now 79% a 16-HR guy, up from 50%. Headed for 16 HR, likely 9 to 22."."""
    fan = projections.fan
    if fan is None:
        return _headed(projections.house, projections.house_before)
    if fan.now.so_far is None and not fan.now.stat.is_count and fan.now.time.mean < _HARDLY_PLAYS:
        return f"Not expected to play enough for {fan.now.stat.label} to mean anything."
    lines = [f"{_leading_scenario(fan)}{_headed(fan.now, fan.before)}"]
    if fan.surprise:
        side = "above" if fan.surprise > 0 else "below"
        lines.append(
            f"The results are {side} anything this prior allowed for, so trust the house, or save a wider one."
        )
    return "\n".join(lines)


def breakdown(
    now: Projection, before: Projection | None = None, terms: Terms | None = None, *, with_final: bool = True
) -> str:
    """Keep the final figure, the rest of the season and true talent apart, and leave out whichever adds nothing."""
    stat, lines = now.stat, []
    if with_final:
        lines.append(_headed(now, before))
    if stat.has_talent and not now.is_done:
        if stat.is_count and now.so_far:
            lines.append(f"Still to come: {now.rest.spread.mean:.0f} more, in {workload.to_come(now)}")
        else:
            lines.append(f"Playing time to come: {workload.to_come(now)}")
    scale = beliefs.talent_scale(stat, terms, now.basis.mix)
    # Before he has played, a rate's talent is its final figure over again.
    if stat.has_talent and stat.key not in _PACE_ONLY and (stat.is_count or now.so_far is not None):
        talent = words.change(stat, (before or now).belief.mean * scale, now.belief.mean * scale)
        lines.append(f"True talent, without luck: **{talent}**{beliefs.talent_unit(stat, scale)}")
    return "\n".join(lines)


def so_far(record: Record, stat: Stat) -> str:
    """Print "20 HR, 70 RBI, .253/.326/.496 in 370 PA" or "3.12 ERA, 104 strikeouts, 8-3 in 98.1 IP"."""
    line = record.line
    if not line.pa:
        return "No results yet."
    if record.role is Role.HITTER:
        slash = [(STATS[key], record.figure(STATS[key])) for key in ("avg", "obp", "slg")]
        usual = "/".join(words.number(each, value) for each, value in slash if value is not None) * bool(line.ab)
        said, keys = {"pa", *(("avg", "obp", "slg") * bool(line.ab))}, ["hr", "rbi", "sb"]
    else:
        usual = f"{line.wins}-{line.losses}" * bool(line.wins or line.losses)
        said, keys = {"ip", *(["w"] * bool(usual))}, ["sv", "era", "p_so"]
    figures = [(each, record.figure(each)) for each in dict.fromkeys([stat, *(STATS[key] for key in keys)])]
    shown = [
        words.amount(each, value)
        for each, value in figures
        if each.key not in said and value is not None and (value or each is stat or each.key in ("hr", "era"))
    ]
    return f"{', '.join(filter(None, (*shown, usual)))} in {workload.played(line, record.role)}".removeprefix(" in ")


def status_note(projections: Projections) -> str:
    """Say where he is, if he is not playing, and what that has cost his projection."""
    if not (status := STATUS_NAMES.get(projections.record.player.status)) or projections.house.is_done:
        return ""
    if any(piece.day >= projections.record.league.as_of for piece in projections.record.ledger[-1:]):
        return f"{status}, but this game counts him as back, which adds playing time."
    stat = projections.stat if projections.stat.is_count else TIME_STAT[projections.stat.role]
    cost = projections.outlook.project(stat).rest.spread.mean * (1 / max(projections.outlook.available, 1e-3) - 1)
    return (
        f"{status}, which takes about {words.amount(stat, cost)} off his projection." if cost >= 0.5 else f"{status}."
    )


def explain_buttons(projections: Projections) -> tuple[Button, ...]:
    why = Button("Why?", button_id("why", projections.record.player.id, projections.stat.key))
    if not projections.fan:
        return (why,)
    prior = projections.fan.prior  # It may be on playing time, and not on the card's stat.
    return Button("Show the math", button_id("maths", prior.player_id, prior.stat_key, prior.user_id)), why


def preseason_buttons(prior: Prior) -> tuple[Button, ...]:
    action = button_id("preseason", prior.player_id, prior.stat_key, prior.user_id, int(prior.saved_at))
    return (Button("I believed this before the season", action),) if prior.can_be_backdated else ()


def _headed(now: Projection, before: Projection | None) -> str:
    stat = now.stat
    if now.is_done:
        return f"Finished with **{words.amount(stat, now.expected)}**." if now.so_far is not None else "Did not play."
    text = f"Headed for {words.headed_for(now, '**')}."
    if before and (moved := words.number(stat, abs(now.expected - before.expected), fine=True)).strip("0.%"):
        text += f" That is {'up' if now.expected > before.expected else 'down'} {moved}."
    return text


def _leading_scenario(fan: FanView) -> str:
    guesses, chances = fan.prior.terms.guesses, np.array(fan.now.scenario_chances)
    if len(guesses) == 1 or fan.now.stat is not fan.prior.stat:
        return ""
    best = int(chances.argmax())
    earlier = fan.before.scenario_chances[best] if fan.before else guesses[best].weight
    now, then = words.chance(chances[best]), words.chance(earlier)
    kind = beliefs.kind_of_player(fan.prior.stat, guesses[best])
    if now == words.chance(chances.min()):
        return f"No scenario leads: each is {now}. "
    if now == then:
        return f"**{now.capitalize()}** {kind}. "
    return f"Now **{now}** {kind}, {'up' if chances[best] > earlier else 'down'} from {then}. "


def _tone(projections: Projections) -> Tone:
    size = projections.shift.size if projections.shift else 0
    return Tone.GOOD if size > 0 else Tone.BAD if size < 0 else Tone.NEUTRAL


def _scenarios(fan: FanView) -> str:
    guesses = fan.prior.terms.guesses
    if len(guesses) == 1 or fan.now.stat is not fan.prior.stat:
        return ""
    odds = zip(guesses, fan.now.scenario_chances, strict=True)
    chances = [f"{beliefs.scenario(fan.prior.stat, guess)} at {words.chance(chance)}" for guess, chance in odds]
    return f"Scenarios: {', '.join(chances)}"
