"""The `/odds` card for leading a league."""

from bot.features.leaders.cards import race_table, title_name, title_rule
from bot.features.odds.cards import long_odds
from bot.features.odds.questions import TitleOdds
from bot.features.projections.summary import HOUSE_NOTE, so_far, status_note
from bot.ui import words
from bot.ui.card import Card, Field, Tone
from bot.ui.charts import spec
from core.stats import TIME_STAT
from core.titles import needed_to_qualify, qualifying_chance


def title_card(odds: TitleOdds) -> Card:
    projections, race = odds
    record, stat = projections.record, race.stat
    player = record.player
    chance = next(each.chance for each in race.contenders if each.player.id == player.id)
    rival = max((each for each in race.contenders if each.player.id != player.id), key=lambda c: c.chance, default=None)
    lines, tone = [f"The house makes it **{long_odds(chance)}**."], Tone.NEUTRAL
    if race.is_over:
        lines, tone = (["**Done.**"], Tone.GOOD) if chance > 0.5 else (["**Not this season.**"], Tone.BAD)
    elif rival:
        place = "His closest rival" if chance >= rival.chance else "The favorite"
        lines.append(f"{place} is {words.plain(rival.player.name)}.")
    if not (stat.is_count or race.is_over):
        qualifying = qualifying_chance(stat.role, projections.outlook, race.season.games)
        need = f"{needed_to_qualify(stat.role, race.season.games)} {TIME_STAT[stat.role].noun}"
        lines += [f"His chance of the {need} to qualify is {words.chance(qualifying)}."] * (qualifying < 0.9)
    alt = ", ".join(f"{each.player.name} {words.chance(each.chance)}" for each in race.listed[:5])
    return Card(
        f"{words.plain(player.name)}: the {race.season.year} {title_name(race)}?",
        "\n".join(filter(None, (*lines, status_note(projections)))),
        (Field(f"{record.season} so far", so_far(record, stat)),),
        " ".join(filter(None, (HOUSE_NOTE, title_rule(race), projections.caveat))),
        tone,
        spec.Chart(f"Chances of the title: {alt}.", (race_table(race, player),)),
    )
