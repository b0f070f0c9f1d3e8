"""Posting the news of chases on clubs."""

from dataclasses import dataclass

from bot.clock import Clock
from bot.delivery.outbox import Outbox
from bot.features.chases.chases import News, Twist
from bot.features.chases.jobs import post_of
from bot.features.teams import wording
from bot.features.teams.question_cards import club_chance, club_odds_chart, what_it_takes
from bot.seasons.directory import Directory
from bot.seasons.races import Races
from bot.ui import words
from bot.ui.card import Card, Tone
from core.clubs.formats import ROW
from core.clubs.outlook import ClubOutlook
from core.odds import crossed
from core.reading.marks import Mark
from storage import chases as stored
from storage.database import Database
from storage.facts import spoiler_delay


@dataclass
class ClubChaseReporter:
    clock: Clock
    db: Database
    outbox: Outbox
    directory: Directory
    races: Races

    async def post_chase_news(self) -> None:
        if not (race := self.races.race()):
            return
        race = race.finals_only()  # A lead in the sixth inning is not news.
        async with self.db.read() as connection:
            judged = await stored.last_judged(connection, race.morning.year)
        facts = {club: repr(race.outlook(club)[1:9]) for club, _ in judged if club in ROW}
        for club in {club for club, name in judged if club in ROW and name != facts[club]}:
            name, path = wording.club_name(self.directory, club), await self.races.path(race, club)
            async with self.db.write() as connection:
                chases = await stored.chases_of_player(connection, club, race.morning.year)
                news = [each for chase in chases if (each := _judge(chase, path[-1]))]
                posts = []
                for each in news:
                    delay = await spoiler_delay(connection, (each.chase.channel_id, each.chase.parent_id))
                    posts.append(post_of(self.clock, each, _card(name, path, each.chase.mark, each.twist), delay))
                await self.outbox.enqueue(connection, posts)
                await stored.save_chases(connection, [each.chase for each in news])
                await stored.mark_judged(connection, club, facts[club])


def _judge(chase: stored.Chase, now: ClubOutlook) -> News | None:
    chance = club_chance(chase.mark, now)
    if chase.settled_on:
        return None if chance in (0, 1) else News(chase._replace(settled_on=None), Twist.REOPENED, chase.settled_on)
    if chance in (0, 1):
        return News(chase._replace(settled_on=now.day), Twist.REACHED if chance else Twist.MISSED, now.day)
    if threshold := crossed(chase.told, chance):
        return News(chase._replace(told=threshold), Twist.ROSE if threshold > chase.told else Twist.FELL, now.day)
    return None


def _card(name: str, path: list[ClubOutlook], mark: Mark, twist: Twist) -> Card:
    now, chase = path[-1], f"The {words.possessive(name)} chase for {wording.target(mark)}"
    if twist is Twist.REOPENED:
        return Card(f"{chase} is back on", "The official record has changed since this post.")
    if twist is Twist.REACHED:
        return Card(f"The {name} did it: {wording.target(mark)}", f"They are {wording.record(now)}.", tone=Tone.GOOD)
    if twist is Twist.MISSED:
        return Card(f"{chase} is over", f"They are {wording.record(now)}.", tone=Tone.BAD)
    rose, chance = twist is Twist.ROSE, words.chance(club_chance(mark, now))
    return Card(
        f"The {words.possessive(name)} chance to {wording.deed(mark, now)} is {'up' if rose else 'down'} to {chance}",
        what_it_takes(mark, now),
        tone=Tone.GOOD if rose else Tone.BAD,
        chart=club_odds_chart(name, path, mark),
    )
