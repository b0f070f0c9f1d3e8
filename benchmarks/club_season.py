"""A club's whole season as a channel that follows it would see it.

python -m benchmarks.club_season [--club 111] [--year 2023] [--posts FILE]

The bot is shown each game twice, before and after its last play, and takes no play for too old to post.
"""

import argparse
import asyncio
import statistics
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from bot.clock import SetClock
from bot.ui.card import Tone
from tests.conftest import SHARED_DATA
from tests.fakes.mlb.server import FakeMlb
from tests.following import FollowedBot, arrows

PING_ROLE = 5


def late_changes(game):
    """Return the plate appearances in which the lead changed from the sixth on, going by the history's scores."""
    leads = [0, *((play.home_score > play.away_score) - (play.home_score < play.away_score) for play in game.plays)]
    return [index for index, play in enumerate(game.plays) if play.inning >= 6 and leads[index] != leads[index + 1]]


def is_walk_off(game):
    last = game.plays[-1]
    return not last.top and last.home_score > last.away_score and len(game.plays) - 1 in late_changes(game)


def leads_with_bad_news(recap):
    before, after, unit = next(iter(arrows(recap.card.text)), (0, 0, ""))
    return after > before if unit == "ERA" else after < before


async def follow_season(club, year, folder):
    clock = SetClock(None)
    async with FakeMlb(clock) as mlb:
        mlb.play_season(SHARED_DATA, year, teams={club})
        games = sorted(mlb.games_of(club), key=lambda game: game.end)
        clock.set(games[0].start - timedelta(days=1))
        async with FollowedBot.running(mlb, f"sqlite:///{folder}/bot.db") as bot:
            bot.app.announcer.plays.stale_after = timedelta.max
            await bot.after(0)
            room = bot.room()
            await room.follow(bot.app.directory.teams[club].name, ping_role=PING_ROLE)
            for game in games:
                await bot.at(game.ends[-2])
                await bot.at(game.end, 60)
            return games, await room.posts()


def report(games, posts):
    keys = Counter(post.key for post in posts)
    plays = {game.pk: [post for post in posts if post.key.startswith(f"play:{game.pk}:")] for game in games}
    counts = [len(each) for each in plays.values()]

    def told(game, index):
        return any(post.key.endswith(f":{index}") for post in plays[game.pk])

    changes = [told(game, index) for game in games for index in late_changes(game)]
    walk_offs = [any("walk-off" in post.text.lower() for post in plays[game.pk]) for game in games if is_walk_off(game)]
    recaps = [post for post in posts if post.kind == "recap"]
    wins = [recap for recap in recaps if recap.card.tone is Tone.GOOD]
    print(f"Games: {len(games)}. Recaps: {len(recaps)}. Posts made twice: {sum(n > 1 for n in keys.values())}")
    print(f"Walk-offs posted: {sum(walk_offs)} of {len(walk_offs)}")
    print(f"Ties and changes of lead from the sixth on posted: {sum(changes)} of {len(changes)}")
    print(f"Recaps of wins that lead with bad news: {sum(map(leads_with_bad_news, wins))} of {len(wins)}")
    print(f"Big moments a game: median {statistics.median(counts):g}, fewest {min(counts)}, most {max(counts)}")
    print(f"Pings: {sum(post.card.ping_role == PING_ROLE for post in posts)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--club", type=int, default=111, help="MLB's team id")
    parser.add_argument("--year", type=int, default=2023)
    parser.add_argument("--posts", type=Path, help="write every post to this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        games, posts = asyncio.run(follow_season(arguments.club, arguments.year, folder))
    if arguments.posts:
        arguments.posts.write_text("\n".join(f"== {post.key}\n{post.text}" for post in posts), encoding="utf-8")
    report(games, posts)


if __name__ == "__main__":
    main()
