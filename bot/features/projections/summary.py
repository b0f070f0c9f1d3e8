"""The body that every projection card shares: the answer first, then the house's view and the fan's."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import structs

from bot.features.projections.subjects import FanView, Standing
from bot.seasons.records import Record
from bot.ui import beliefs, words
from bot.ui.card import Button, Card, Emphasis, Field, Tone, button_id
from core.outcomes import Role
from core.priors import Prior, Terms
from core.projection import Projection, Spread
from core.stats import STATS, Stat

RANGE_NOTE = '"Likely" means an 80% chance.'
_PLAYING_TIME_SHIFT = 0.15


def standing_card(title: str, standing: Standing, *, footer: str = "") -> Card:
    fields = [Field("House", breakdown(standing.house, standing.house_before))]
    for fan in standing.fans:
        name = f"Prior: {beliefs.stated(fan.prior)} {fan.prior.stat.label.removesuffix('%')}"
        body = [
            breakdown(fan.now, fan.before, fan.prior.terms),
            *_odds(fan),
            f"Saved by {words.mention(fan.prior.user_id)}",
        ]
        fields.append(Field(words.plain(name), "\n".join(body)))
    fields.append(Field(f"{standing.record.season} so far", so_far(standing.record, standing.stat)))
    notes = " ".join(filter(None, (footer, RANGE_NOTE, standing.caveat)))
    return Card(title, headline(standing), tuple(fields), notes, _tone(standing))


def kept_private(standing: Standing, make: Callable[[Standing], Card]) -> Card:
    """Make a public card without the priors that are not shared here, and show those to their owner alone."""
    hidden = [fan for fan in standing.fans if not fan.shared]
    if not hidden:
        return make(standing)
    prior = hidden[0].prior
    share = Button("Share this prior here", button_id("share", prior.player_id, prior.stat_key), Emphasis.MAIN)
    aside = structs.replace(make(standing), buttons=((share,),), private=True)
    public = make(replace(standing, fans=tuple(fan for fan in standing.fans if fan.shared)))
    return structs.replace(public, aside=aside)


def headline(standing: Standing) -> str:
    """Print "Now 79% a 16-HR guy, up from 50%. Headed for 16 HR, likely 9 to 22."."""
    fan = standing.fan
    if fan is None:
        return _headed(standing.house, standing.house_before)
    lines = [f"{_leading_scenario(fan)}{_headed(fan.now, fan.before)}", *_pace_note(fan, standing.record)]
    if fan.surprise:
        side = "above" if fan.surprise > 0 else "below"
        lines.append(
            f"His results are {side} anything this prior allowed for, so trust the house, or save a wider one."
        )
    return "\n".join(lines)


def breakdown(now: Projection, before: Projection | None = None, terms: Terms | None = None) -> str:
    """Keep true talent, the rest of the season and the final line apart."""
    stat = now.stat
    scale = beliefs.talent_scale(stat, terms)
    before = before or now
    talent = words.change(stat, before.belief.mean * scale, now.belief.mean * scale)
    talent_range = words.likely(stat, Spread(*(value * scale for value in now.talent)))
    lines = [f"True talent: **{talent}**{beliefs.talent_unit(stat, scale)}, {talent_range}"]
    if now.is_done:
        final = f"**{words.number(stat, now.expected)}**" if _has_figure(now) else "none"
        return "\n".join([*lines, "Rest of season: nothing left to play", f"Final line: {final}"])
    rest, final = now.rest.spread, words.change(stat, before.expected, now.expected)
    lines.append(
        f"Rest of season: **{words.number(stat, rest.mean if stat.is_count else rest.p50, fine=True)}** in about "
        f"{now.time.mean:.0f} {words.turns(stat.role)}, {words.likely(stat, rest)}"
    )
    return "\n".join([*lines, f"Final line: **{final}**, {words.likely(stat, now.final.spread)}"])


def so_far(record: Record, stat: Stat) -> str:
    line = record.line
    if not line.pa:
        return "No results yet."
    keys = ["hr", "avg", "obp", "slg"] if record.role is Role.HITTER else ["p_so", "p_hr", "fip"]
    shown = dict.fromkeys([stat, *(STATS[key] for key in keys)])
    values = [words.amount(each, value) for each in shown if (value := record.figure(each)) is not None]
    return f"{', '.join(values)} in {line.pa:,} {words.turns(record.role)}"


def explain_buttons(standing: Standing) -> tuple[Button, ...]:
    about = (standing.record.player.id, standing.stat.key)
    maths = [Button("Show the maths", button_id("maths", *about, standing.fan.prior.user_id))] if standing.fan else []
    return (*maths, Button("Why?", button_id("why", *about)))


def preseason_buttons(prior: Prior) -> tuple[Button, ...]:
    action = button_id("preseason", prior.player_id, prior.stat_key, prior.user_id, int(prior.saved_at))
    return (Button("I believed this before the season", action),) if prior.can_be_backdated else ()


def _headed(now: Projection, before: Projection | None) -> str:
    stat = now.stat
    if now.is_done:
        return f"Finished with **{words.amount(stat, now.expected)}**." if _has_figure(now) else "He has not played."
    text = f"Headed for **{words.amount(stat, now.expected)}**, {words.likely(stat, now.final.spread)}."
    if before and (moved := words.number(stat, abs(now.expected - before.expected), fine=True)).strip("0.%"):
        text += f" That is {'up' if now.expected > before.expected else 'down'} {moved}."
    return text


def _has_figure(view: Projection) -> bool:
    return view.so_far is not None


def _pace_note(fan: FanView, record: Record) -> list[str]:
    """Explain how "a 200-strikeout guy" can be headed for 278."""
    prior, terms = fan.prior, fan.prior.terms
    if len(terms.guesses) == 1 or not prior.stat.is_count or terms.season_pa:
        return []
    if abs((prior.evidence(record.ledger).pa + fan.now.time.mean) / terms.expected_pa - 1) < _PLAYING_TIME_SHIFT:
        return []
    return [
        f"The scenarios are paces, set when about {terms.expected_pa:.0f} {words.turns(prior.stat.role)} were still "
        "expected. His playing time has changed since."
    ]


def _leading_scenario(fan: FanView) -> str:
    guesses, chances = fan.prior.terms.guesses, fan.now.belief.hump_chances
    if len(guesses) == 1:
        return ""
    best = int(chances.argmax())
    earlier = fan.before.belief.hump_chances[best] if fan.before else guesses[best].weight
    now, then = words.chance(chances[best]), words.chance(earlier)
    kind = beliefs.kind_of_player(fan.prior.stat, guesses[best])
    if now == words.chance(chances.min()):
        return f"No scenario leads: each is {now}. "
    if now == then:
        return f"**{now.capitalize()}** {kind}. "
    return f"Now **{now}** {kind}, {'up' if chances[best] > earlier else 'down'} from {then}. "


def _odds(fan: FanView) -> list[str]:
    guesses = fan.prior.terms.guesses
    odds = (
        f"{beliefs.scenario(fan.prior.stat, guess)} at {words.chance(chance)}"
        for guess, chance in zip(guesses, fan.now.belief.hump_chances, strict=True)
    )
    return [f"Scenarios: {', '.join(odds)}"] if len(guesses) > 1 else []


def _tone(standing: Standing) -> Tone:
    if standing.house_before is None:
        return Tone.NEUTRAL
    rose = standing.house.belief.mean > standing.house_before.belief.mean
    return Tone.GOOD if rose != standing.stat.lower_is_better else Tone.BAD
