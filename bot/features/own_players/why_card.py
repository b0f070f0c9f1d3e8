"""Why the house thinks as it does of a server's own player."""

from bot.seasons.records import Record
from bot.ui import beliefs, words
from bot.ui.card import Card
from core.outcomes import EMPTY, Line
from core.own_players import own_outlook
from core.stats import Stat


def own_why_card(record: Record, stat: Stat) -> Card:
    season_pa, scale = record.player.season_pa or 0, beliefs.talent_scale(stat)
    stages: dict[str, tuple[Line, tuple[Line, ...]]] = {"A wide guess, for a season of this length": (EMPTY, ())}
    if record.peers:
        stages[f"With the level of {words.plural(len(record.peers), 'other player')} here"] = (EMPTY, record.peers)
    if record.line.pa:
        stages[f"With {words.box_line(record.line, record.role)}"] = (record.line, record.peers)
    lines = [f"The season is {season_pa} {words.pa_unit(record.role)} long. `/player season` changes that."]
    for cause, (line, peers) in stages.items() if stat.has_talent else ():
        talent = own_outlook(record.role, season_pa, line, peers).hump(stat).mean * scale
        lines.append(f"{cause}: **{words.amount(stat, talent, fine=True)}**{beliefs.talent_unit(stat, scale)}")
    return Card(f"Why: {words.plain(record.player.name)}, {stat.noun}", "\n".join(lines), private=True)
