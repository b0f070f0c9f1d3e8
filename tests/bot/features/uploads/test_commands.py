import csv
import io
from datetime import UTC, datetime

import pytest
from sqlalchemy.exc import OperationalError

from bot.clock import SetClock
from bot.features.uploads import commands as command
from bot.features.uploads import imports as prior_files
from bot.features.uploads import sheets
from storage.priors import priors_of_user
from tests.bot.features.seasons import add_others
from tests.bot.features.teams.league import NAMES, go_to
from tests.core.clubs.leagues import BOS
from tests.fakes.discord import FakeDiscord, Upload
from tests.fakes.discord.interactions import Interactions
from tests.fakes.process import BotProcess
from tests.fuzz.targets import SHEET, workbook_of
from tests.server import OPENING_DAY, PEDROIA, PORCELLO, player_row

PROJECTIONS = (
    b"Name,Team,PA,HR,AVG,RBI,IP,FIP\n"
    b"Dustin Pedroia,Red Sox,500,15,.290,70,,\n"
    b"Rick Porcello,BOS,,20,,,190,3.75\n"
    b"=@everyone **No**body,BOS,600,20,.250,60,,\n"
)
JULY = datetime(2015, 7, 1, 16, tzinfo=UTC)


async def upload(fan, contents=PROJECTIONS, name="steamer.csv", **options):
    return await fan.slash("prior import", file=(name, contents), **options)


async def saved(fan):
    async with fan.server.app.db.read() as connection:
        found = await priors_of_user(connection, fan.id, 2015, scope_id=fan.server.guild.id)
    return {(prior.player_id, prior.stat_key): prior for prior, _ in found}


async def attached(reply):
    return await reply.message.attachments[0].read()


async def test_a_preview_saves_nothing_until_it_is_confirmed(server):
    fan = server.fan()
    preview = await upload(fan)
    assert preview.private
    assert "2 new · 1 left out" in preview.text
    assert "HR about 15 in 500 PA" in preview.text
    assert "@everyone" not in preview.text
    assert b'"\'=@everyone **No**body"' in await attached(preview)
    assert not await saved(fan)

    assert "Imported 2 priors" in (await fan.click(preview, "Import 2 priors")).text
    priors = await saved(fan)
    assert (priors[PEDROIA, "hr"].on_total, priors[PEDROIA, "hr"].terms.guesses[0].value) == (True, 15)
    assert priors[PORCELLO, "fip"].terms.humps[0].mean == 3.75
    assert {(prior.source, prior.terms.preseason) for prior in priors.values()} == {("import", True)}
    async with server.app.db.read() as connection:
        assert not any(shared for _, shared in await priors_of_user(connection, fan.id, 2015, scope_id=server.guild.id))
    assert "about 15" in (await fan.slash("prior show", player="Pedroia")).text
    assert "2 already saved" in (await upload(fan)).text


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"stat": "avg"}, {"avg"}),
        ({"stat": "hr"}, {"hr", "p_hr"}),
        ({"every_stat": True}, {"hr", "avg", "rbi", "pa", "fip", "p_hr", "ip"}),
    ],
)
async def test_choosing_the_stats(server, options, keys):
    fan = server.fan()
    preview = await upload(fan, **options)
    await fan.click(preview, preview.buttons[0])
    assert {key for _, key in await saved(fan)} == keys


@pytest.mark.parametrize(
    ("choice", "homers", "count"), [("Add 1 and keep mine", 30, 2), ("Add 1 and replace 1", 15, 2), ("Cancel", 30, 1)]
)
async def test_replacing_needs_its_own_word(server, choice, homers, count):
    fan = server.fan()
    await fan.slash("prior set", player="Pedroia", stat="hr", belief="30")
    await fan.click(await upload(fan), choice)
    priors = await saved(fan)
    assert (priors[PEDROIA, "hr"].terms.guesses[0].value, len(priors)) == (homers, count)


async def test_a_prior_saved_after_the_preview_is_not_replaced_unasked(server):
    fan = server.fan()
    preview = await upload(fan)
    await fan.slash("prior set", player="Pedroia", stat="hr", belief="30")
    assert (await fan.click(preview, "Import 2 priors")).refused
    assert [prior.terms.guesses[0].value for prior in (await saved(fan)).values()] == [30]


async def test_a_failure_midway_saves_nothing_and_can_be_retried(server, monkeypatch):
    fan, store, calls = server.fan(), prior_files.store_priors, []

    async def fail_on_the_second(app, connection, priors):
        calls.append(priors)
        if len(calls) == 2:
            raise OperationalError("", (), OSError("disk full"))
        await store(app, connection, priors)

    monkeypatch.setattr(prior_files, "_BATCH", 1)
    monkeypatch.setattr(prior_files, "store_priors", fail_on_the_second)
    preview = await upload(fan)
    assert (await fan.click(preview, "Import 2 priors")).refused
    assert not await saved(fan)
    await fan.click(preview, "Import 2 priors")
    assert len(await saved(fan)) == 2


async def test_an_old_preview_cannot_be_confirmed(server):
    fan = server.fan()
    first, second = await upload(fan), await upload(fan, stat="avg")
    assert (await fan.click(first, "Import 2 priors")).refused
    await server.restart()
    assert "Upload the file again" in (await fan.click(second, "Import 1 prior")).text
    assert not await saved(fan)


async def test_a_rest_of_season_file_adds_to_what_is_banked(server):
    server.clock.advance((JULY - server.clock.now()).total_seconds())
    fan = server.fan()
    assert not (await fan.slash("pa record", player="Pedroia", results="90-for-300, 9 HR", date="Jun 30")).refused
    preview = await upload(fan, b"Name,PA,HR\nDustin Pedroia,300,6\n", "zips_ros.csv")
    assert "about 6 more in 300 PA" in preview.text
    await fan.click(preview, "Import 1 prior")
    terms = (await saved(fan))[PEDROIA, "hr"].terms
    assert (terms.preseason, terms.guesses[0].value, bool(terms.weights)) == (False, 15, True)

    overruled = await upload(fan, b"Name,PA,HR\nDustin Pedroia,300,6\n", "zips_ros.csv", covers="the whole season")
    assert "about 6 in 300 PA" in overruled.text


async def test_an_export_comes_back_as_it_was_saved(server):
    fan, name = server.fan(), '=1+1;=2, "Lefty"'
    await fan.slash("player add", name=name)
    beliefs = [
        ("Pedroia", "hr", "8:30%, 16:70%", {"season_pa": 640}),
        ("Pedroia", "avg", "280-310", {"preseason": True}),
    ]
    beliefs += [("Pedroia", "hits", "170", {}), ("Porcello", "p_k", "18% or 22%", {}), (name, "ops", "900", {})]
    for player, stat, belief, options in beliefs:
        assert not (await fan.slash("prior set", player=player, stat=stat, belief=belief, **options)).refused
    export = await fan.slash("prior export")
    contents = await attached(export)
    assert export.private
    assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(contents.decode())) for cell in row)

    server.clock.advance((JULY - server.clock.now()).total_seconds())
    assert "5 already saved" in (await upload(fan, contents)).text
    other = server.fan("other")
    await other.click(await upload(other, contents), "Import 5 priors")

    def meaning(priors):
        return {
            key: (p.terms.guesses, p.terms.humps, p.on_total, p.terms.season_pa, p.terms.preseason, p.saved_at)
            for key, p in priors.items()
        }

    assert meaning(await saved(other)) == meaning(await saved(fan))

    await fan.click(await upload(fan, contents.replace(b"about 170", b"about 90")), "Replace 1")
    assert (await saved(fan))[PEDROIA, "hits"].saved_day == JULY.date()


async def test_limits(server, monkeypatch):
    fan = server.fan()
    assert "/prior set" in (await fan.slash("prior export")).text
    monkeypatch.setattr(prior_files, "MAX_PRIORS", 1)
    assert "past 1 priors" in (await upload(fan)).text
    monkeypatch.setattr(sheets, "MAX_BYTES", 10)
    assert "That file is over" in (await upload(fan)).text
    eager = server.fan("eager")
    for _ in range(command.FILES_PER_HOUR):
        await eager.slash("prior export")
    assert "files in an hour" in (await eager.slash("prior export")).text


async def test_a_file_for_another_season_says_so(server):
    assert "for **2012**" in (await upload(server.fan(), b"Name,year,PA,HR\nDustin Pedroia,2012,600,16\n")).text
    several = await upload(server.fan(), b"Name,year,PA,HR\nDustin Pedroia,2015,600,16\nDustin Pedroia,2016,500,9\n")
    assert "about 16 in 600 PA" in several.text


async def test_the_running_bot_defers_a_slow_upload_and_then_imports_it(tmp_path, monkeypatch):
    hand_over = Interactions._download

    async def only_once_deferred(interactions, request):
        await discord.until(lambda: any(reply.deferred for reply in interactions._replies.values()))
        return await hand_over(interactions, request)

    monkeypatch.setattr(Interactions, "_download", only_once_deferred)
    async with FakeDiscord() as discord:
        channel = discord.add_guild().channel
        async with BotProcess(discord, tmp_path, clock=SetClock(OPENING_DAY)):
            await discord.slash("player add", channel, name="Al Ames")
            preview = await discord.slash(
                "prior import", channel, file=Upload("mine.xlsx", workbook_of(SHEET.encode()))
            )
            assert preview.deferred
            assert "Imported 1 prior" in (await discord.click(preview.message, "Import 1 prior")).text
            assert "about 20" in (await discord.slash("prior show", channel, player="Al Ames")).text


async def test_a_blank_cell_does_not_bring_in_another_stat(server):
    await add_others(server)
    preview = await upload(server.fan(), b"Name,HR,AVG\nDustin Pedroia,,.290\nDavid Ortiz,30,.270\n")
    assert "1 new · 1 left out" in preview.text
    assert "no figure for home runs" in preview.text


async def test_an_export_keeps_its_seasons_through_the_winter(server):
    fan = server.fan()
    await fan.slash("prior set", player="Pedroia", stat="avg", belief=".300")
    await fan.slash("prior set", player="Porcello", stat="era", belief="3.90")
    server.clock.set(datetime(2015, 12, 10, 16, tzinfo=UTC))
    await fan.slash("prior set", player="Pedroia", stat="avg", belief=".280")
    contents = await attached(await fan.slash("prior export"))
    assert "**3 already saved**" in (await upload(fan, contents)).text
    theirs = await upload(server.fan("other"), contents)
    assert "1 new · 2 left out" in theirs.text
    assert "about .280" in theirs.text


async def test_an_export_of_the_first_release_still_imports(server):
    contents = (
        '"player","team","mlbam_id","stat","belief","season","preseason","season_pa","saved_at","banked_then",'
        '"expected_pa_then"\n'
        '"Dustin Pedroia","BOS",456030,"HR","8 or 16",2015,"no",640,"2015-04-06T15:00:00+00:00",0.0,640\n'
        '"Dustin Pedroia","BOS",456030,"hits","about 170",2015,"no","","2015-04-06T15:00:00+00:00",0.0,561.3\n'
        '"Rick Porcello","BOS",519144,"pitching K%","18% or 22%",2015,"yes","","2015-04-06T15:00:00+00:00",0.0,702.0\n'
    ).encode("utf-8-sig")
    fan = server.fan()
    await fan.click(await upload(fan, contents), "Import 3 priors")
    priors = await saved(fan)
    assert {key: [guess.value for guess in prior.terms.guesses] for key, prior in priors.items()} == {
        (PEDROIA, "hr"): [8, 16],
        (PEDROIA, "hits"): [170],
        (PORCELLO, "p_k"): [0.18, 0.22],
    }
    assert {prior.saved_at for prior in priors.values()} == {datetime(2015, 4, 6, 15, tzinfo=UTC).timestamp()}


async def test_beliefs_about_clubs_and_playing_time_go_in_and_come_back_out(server):
    await go_to(server, 30)
    roster = [(PEDROIA, "Dustin Pedroia"), (PORCELLO, "Rick Porcello", "P")]
    await server.store(players=[player_row(*player, last_season=2023) for player in roster])
    fan, club = server.fan(), NAMES[BOS]
    rows = f"{club},playoffs,60%\n{club},wins,about 40\nDustin Pedroia,PA,out for the year\nRick Porcello,IP,20-30\n"
    preview = await upload(fan, rows.encode())
    assert "**4 new**" in preview.text
    await fan.click(preview, "Import 4 priors")
    contents = await attached(await fan.slash("prior export"))
    assert "**4 already saved**" in (await upload(fan, contents)).text
    other = server.fan("other")
    await other.click(await upload(other, contents), "Import 4 priors")
    assert "60%" in (await other.slash("prior show", player=club, stat="playoffs")).text
    assert "out for the year" in (await other.slash("prior show", player="Pedroia")).text
