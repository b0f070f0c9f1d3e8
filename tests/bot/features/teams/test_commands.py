import re

import pytest
from msgspec import structs

from bot.delivery.outbox import decode_card
from core.clubs.formats import CLUBS, Prize
from core.games import GameKind, GameState, Situation
from core.outcomes import Line
from storage.chases import chased_players
from storage.follows import set_delay
from storage.outbox import waiting_posts
from tests.bot.features.teams.league import GAMES, NAMES, finish, game_of, games_on, go_to, store_games, unplayed
from tests.core.clubs.leagues import BOS, NYY, game
from tests.server import player_row


@pytest.fixture
def mod(server):
    return server.fan("mod", manage_channels=True)


async def delay_by(server, seconds):
    async with server.app.db.write() as connection:
        await set_delay(connection, server.channel.id, server.guild.id, seconds)


async def posts(server):
    await server.app.clinches.post_clinches()
    await server.app.club_chase_reporter.post_chase_news()
    async with server.app.db.read() as connection:
        return await waiting_posts(connection)


async def titles(server):
    return [decode_card(post.card).title for post in await posts(server)]


def record(club, before):
    played = [each for number in range(before) for each in games_on(number) if club in each.team_ids]
    wins = sum((each.home_id == club) == (each.home_score > each.away_score) for each in played)
    return wins, len(played) - wins


def closest_to_even(race):
    return min(CLUBS, key=lambda club: abs(race.chance(club, Prize.PLAYOFFS) - 0.5))


async def test_a_club_by_every_command(server, mod):
    await go_to(server, 30)
    club = closest_to_even(await server.app.races.current())
    await server.app.races.fill_in_path()
    name, (wins, losses) = NAMES[club], record(club, 30)
    card = await mod.slash("team", team=name)
    assert f"**{wins}-{losses}**" in card.text
    assert "since Opening Day" in card.text
    assert (await mod.slash("project", player=name)).text == card.text
    now, won, lost = map(
        int, re.search(r"(?s)Playoffs \*\*(\d+)%.*a win makes it (\d+)%, a loss (\d+)%", card.text).groups()
    )
    assert lost < now < won
    assert f"**{now}%**" in (await mod.slash("odds", player=name, mark="make the playoffs")).text
    assert f"**{100 - now}%**" in (await mod.slash("odds", player=name, mark="miss the playoffs")).text
    assert f"takes {35 - wins}-{wins - 5} or better" in (await mod.slash("odds", player=name, mark="35 wins")).text
    assert "lose 35 games?" in (await mod.slash("odds", player=name, mark="35 losses")).embed.title
    assert "is a club" in (await mod.slash("forreal", player=name)).text
    assert "more than one club" in (await mod.slash("project", player="New York")).text
    assert "settled" in (await mod.slash("odds", player=name, mark="5 wins")).text
    imagined = (await mod.slash("whatif", player=name, results="go 7-3")).text
    assert f"would be {wins + 7}-{losses + 3}" in imagined
    assert int(re.search(rf"Playoffs: {now}% → \*\*(\d+)%", imagined)[1]) > won
    assert (await mod.slash("whatif", player=name, results="win the next 31")).refused
    assert (await mod.slash("project", player=name, stat="hr")).refused
    assert (await mod.slash("team", team="Sox")).refused

    assert (await mod.slash("team")).refused
    assert "World Series" in (await mod.slash("standings")).text
    await mod.slash("follow team", team="Red Sox")
    assert "Red Sox" in (await mod.slash("team")).embed.title
    assert "AL East" in (await mod.slash("standings")).embed.title
    assert "The top 3 get in" in (await mod.slash("standings", division="NL wild card")).text


async def test_part_of_a_schedule_gives_no_odds_and_no_clinch(server, mod):
    await go_to(server, 30, GAMES[: 15 * 31])
    await mod.slash("follow team", team="Red Sox")
    assert (await mod.slash("team", team="Red Sox")).refused
    assert await titles(server) == []
    assert server.app.race_lines.before_game(game_of(BOS, 30), BOS) == ""


async def test_an_injury_costs_wins_and_is_named(server):
    await go_to(server, 0)
    great = Line(so=110, bb=110, single=100, double=35, hr=55, out=260, games=155)
    usual = Line(so=130, bb=45, single=90, double=25, hr=15, out=280, games=145)
    clubs = {id_: BOS if id_ <= 1009 else NYY for id_ in range(1001, 1019)}
    lines = [
        {"player_id": id_, "role": "hitter", "season": year, "level": 1, "team_id": club}
        | (great if id_ == 1001 else usual)._asdict()
        for id_, club in clubs.items()
        for year in (2021, 2022)
    ]
    star, *rest = (
        player_row(id_, "Big Star" if id_ == 1001 else "Regular", team_id=club, last_season=2023, birth_date=None)
        for id_, club in clubs.items()
    )
    await server.store(players=[star, *rest], season_lines=lines)
    before = (await server.app.races.current()).outlook(BOS)
    await server.store(players=[star | {"status": "long_injury"}])
    await server.app.races.prepare()
    assert server.app.races.race().outlook(BOS).expected_wins < before.expected_wins - 0.3
    assert "Big Star" in (await server.fan().slash("team", team="BOS")).text


async def test_a_delayed_channel_sees_tonight_late(server):
    await go_to(server, 50)
    name, fan = NAMES[closest_to_even(await server.app.races.current())], server.fan()
    await delay_by(server, 120)

    async def answers():
        asked = [("team", {"team": name}), ("odds", {"player": name, "mark": "playoffs"}), ("standings", {})]
        replies = [await fan.slash(command, **options) for command, options in asked]
        return [(reply.text, [file.description for file in reply.message.attachments]) for reply in replies]

    before, lead = await answers(), Situation(8, away_score=5)
    live = [structs.replace(unplayed(each), state=GameState.LIVE, situation=lead) for each in games_on(50)]
    await finish(server, live)
    assert await answers() == before
    server.clock.advance(120)
    during = await answers()
    assert during != before
    await finish(server, games_on(50))
    assert await answers() == during


async def test_the_nights_lines_agree_with_each_other(server):
    await go_to(server, 50)
    club, lines = closest_to_even(await server.app.races.current()), server.app.race_lines
    final = game_of(club, 50)
    won = (final.home_id == club) == (final.home_score > final.away_score)
    before = lines.before_game(unplayed(final), club)
    now, after_win, after_loss = re.findall(r"\d+%", before)
    assert "Root for the" in before
    after, result = after_win if won else after_loss, float(final.home_score > final.away_score)
    assert lines.after_play(final, club, lines.opening_chance(final), result) == f"Playoff odds {now} → **{after}**"
    assert lines.after_play(final, club, 0.5, 0.5) == ""
    assert lines.during_game(final, club, result) == f"Playoff odds **{after}** ({now} this morning)"
    assert lines.after_game(final, club).startswith(f"Playoff odds {now} → **{after}**. At {record(club, 51)[0]}-")
    assert lines.after_game(game_of(club, 49), club) == ""

    out = min(CLUBS, key=lambda club: record(club, 50))
    assert "Playoff odds" not in lines.before_game(unplayed(game_of(out, 50)), out)


async def test_the_last_day_posts_each_clinch_and_elimination_once_behind_the_delay(server, mod):
    await go_to(server, 59)
    race = await server.app.races.current()
    club, settled_long_ago = closest_to_even(race), min(CLUBS, key=lambda club: record(club, 59))
    for each in (club, settled_long_ago):
        await mod.slash("follow team", team=NAMES[each])
    await mod.slash("chase start", player=NAMES[club], mark="make the playoffs")
    async with server.app.db.read() as connection:
        assert await chased_players(connection) == set()
    await delay_by(server, 90)
    assert await titles(server) == []
    await finish(server, games_on(59))
    made_it = server.app.races.race().chance(club, Prize.PLAYOFFS)
    news = await posts(server)
    assert [post.due_at for post in news] == [server.clock.now().timestamp() + 90] * 2
    first, second = await titles(server)
    assert ("have clinched" if made_it else "out of the playoff race") in first
    assert ("did it" if made_it else "is over") in second
    assert "the playoffs" in (await mod.slash("chase list")).text
    await server.restart()
    await go_to(server, 60)
    await server.app.races.prepare()
    assert await posts(server) == news


async def test_october(server, mod):
    await go_to(server, 62)
    race = await server.app.races.current()
    host = next(club for club in CLUBS if race.chance(club, Prize.DIVISION) > race.chance(club, Prize.BYE))
    guest = race.series(host).opponent
    series = [game(number, 61 + number, host, guest, -1, GameKind.POSTSEASON) for number in (0, 1)]
    await store_games(server, [series[0], unplayed(series[1])])
    await server.app.races.prepare()
    await mod.slash("follow team", team=NAMES[guest])
    assert await titles(server) == []
    card = await mod.slash("team")
    assert f"lead the {NAMES[host]} 1-0 in the Wild Card Series" in card.text
    assert "a win settles it" in card.text
    assert "1-0 in the Wild Card Series" in (await mod.slash("standings")).text
    assert "World Series" in (await mod.slash("whatif", player=NAMES[guest], results="sweep")).text
    assert (await mod.slash("whatif", player=NAMES[guest], results="win the next 2")).refused
    await finish(server, series)
    assert await titles(server) == [f"The {NAMES[guest]} beat the {NAMES[host]} 2-0 in the Wild Card Series!"]
    assert "lost to" in server.app.race_lines.after_game(series[1], host)


async def test_before_opening_day_and_with_unknown_clubs(server):
    await go_to(server, -20)
    assert "headed for 30 wins" in (await server.fan().slash("team", team="Yankees")).text
    assert server.app.races.opening_chance(game(1, 0, NYY, 4944)) == 0.53
