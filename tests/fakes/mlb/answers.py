"""The Stats API's endpoints, in the shapes of the recordings."""

import re
from collections import Counter, defaultdict
from datetime import date
from functools import cache

from msgspec import UNSET, UnsetType, defstruct, json

DEFAULT_ROWS = 50
_DEEPEST = 12


def keep_fields(body, fields, keep_map_keys=True):
    """Apply `fields` to JSON: keep the keys with these names, at any depth."""
    return json.encode(_filter(fields, keep_map_keys).decode(body))


@cache
def _filter(fields, keep_map_keys):
    # A struct drops the keys that it lacks, ten times faster than a walk in Python.
    value = scalar = str | int | float | bool | None
    for _ in range(_DEEPEST):
        types = dict.fromkeys(fields.split(","), value)
        if keep_map_keys and "players" in types:
            types["players"] = dict[str, value]
        kept = defstruct("Kept", [(name, kind | UnsetType, UNSET) for name, kind in types.items()], gc=False)
        value = scalar | kept | list[scalar | kept]
    return json.Decoder(kept)


def seasons(league, query, year):
    days = league.season(int(year))
    dates = days and {"regularSeasonStartDate": str(days[0]), "regularSeasonEndDate": str(days[1])}
    return {"seasons": [{"seasonId": year, **dates}] if dates else []}


def teams(league, query):
    sports = _ids(query.get("sportIds") or query["sportId"])
    return {"teams": [team for team in league.teams.values() if team["sport"]["id"] in sports]}


def players(league, query):
    clubs = league.players(int(query["season"]))
    return {"people": [league.person(player) | {"currentTeam": {"id": team}} for player, team in clubs.items()]}


def roster(league, query, team):
    members = league.roster(int(team), int(query["season"]))
    statuses = {player: f"D{stay.days}" for player, stay in league.injured().items()} | league.statuses
    hydrated = "person" in query.get("hydrate", "")
    entries = [
        {
            "person": league.person(player) if hydrated else {"id": player},
            "status": {"code": statuses.get(player, "A")},
        }
        for player in members
    ]
    return {"roster": entries}


def people(league, query):
    return _people(league, query, _ids(query["personIds"]))


def search(league, query):
    return _people(league, query, league.search(query["names"].lower())[: int(query.get("limit", DEFAULT_ROWS))])


def schedule(league, query):
    first, last = (date.fromisoformat(query.get("date") or query[name]) for name in ("startDate", "endDate"))
    sports, clubs, now = _ids(query["sportId"]), set(_ids(query.get("teamId", ""))), league.clock.now()
    days = defaultdict(list)
    for game in league.games.values():
        if game.may_be_listed(first, last) and game.sport in sports and (not clubs or clubs & {game.away, game.home}):
            for day, row in game.rows(now, league):
                if first <= day <= last:
                    days[day].append(game.hydrated(row, now, query.get("hydrate", "")))
    return {"dates": [{"date": str(day), "games": days[day]} for day in sorted(days)]}


def feed(league, query, pk):
    if game := league.games.get(int(pk)):
        return game.feed(league.feed_moment(game, query.get("timecode")), league)
    return {"gamePk": 0, "gameData": {"status": {"codedGameState": "X", "detailedState": "Unknown"}}, "liveData": {}}


def stats(league, query):
    year, group, sport = int(query["season"]), query["group"], int(query.get("sportId", 1))
    offset, limit = int(query.get("offset", 0)), min(int(query.get("limit", DEFAULT_ROWS)), league.most_rows)
    if system := {"projected": "steamer", "projected_Zips": "zips"}.get(query["stats"]):
        lines = league.history.projected(system, year, group) if league.history and league.publishes else {}
        rows = [_split(year, 1, columns) | {"player": {"id": player}} for player, columns in lines.items()]
        return {"stats": [_block(query["stats"], group, rows[offset : offset + limit]) | {"totalSplits": len(rows)}]}
    through = date.fromisoformat(query["endDate"]) if query["stats"] == "byDateRange" else date.max
    by_player = defaultdict(dict)
    for (player, _, _, team), columns in league.stints(year, group, sport, through).items():
        by_player[player][team] = columns
    rows = [
        _split(year, sport, _summed(clubs.values()), list(clubs)[-1])
        | {"player": {"id": player}, "position": league.person(player)["primaryPosition"], "numTeams": len(clubs)}
        for player, clubs in by_player.items()
    ]
    if query.get("playerPool", "").lower() != "all":
        rows = [row for row in rows if row["stat"].get("atBats", 0) >= 450]
    return {"stats": [_block(query["stats"], group, rows[offset : offset + limit]) | {"totalSplits": len(rows)}]}


def transactions(league, query):
    return {"transactions": league.moves_between(query["startDate"], query["endDate"])}


def _people(league, query, ids):
    hydrate, found = query.get("hydrate", ""), []
    for player in ids:
        if person := league.known_person(player):
            person = dict(person)
            if "currentTeam" in hydrate and (team := league.current_team(player)):
                person["currentTeam"] = {"id": team}
            # Without a line, `stats` is absent.
            if "stats(" in hydrate and (blocks := _hydrated_stats(league, player, hydrate)):
                person["stats"] = blocks
            found.append(person)
    return {"people": found}


def _hydrated_stats(league, player, hydrate):
    groups, types = (re.search(rf"{name}=\[(.*?)\]", hydrate)[1].split(",") for name in ("group", "type"))
    minors, blocks = "leagueListId=milb_all" in hydrate, []
    for group in groups:
        if "yearByYear" in types:
            blocks.append(_block("yearByYear", group, _year_by_year(league.career(player, group, minors))))
        if "gameLog" in types:
            year = int(re.search(r"season=(\d+)", hydrate)[1])
            rows = [
                _split(year, game.sport, columns, team)
                | {"date": str(game.day), "game": {"gamePk": game.pk, "gameNumber": game.number}}
                | {"isHome": team == game.home, "opponent": {"id": game.away + game.home - team}}
                for game, team, columns in league.log(player, group)
                if game.day.year == year and (game.sport != 1) == minors
            ]
            blocks.append(_block("gameLog", group, rows))
    return [block for block in blocks if block["splits"]]


def _year_by_year(stints):
    levels, rows = defaultdict(dict), []
    for (_, year, sport, team), columns in stints.items():
        levels[year, sport][team] = columns
    for (year, sport), clubs in sorted(levels.items()):
        rows += [_split(year, sport, columns, team) for team, columns in clubs.items()]
        if len(clubs) > 1:
            rows.append(_split(year, sport, _summed(clubs.values())) | {"numTeams": len(clubs)})
    return rows


def _summed(lines):
    total = Counter()
    for line in lines:
        total.update(line)
    return total


def _split(year, sport, columns, team=None):
    split = {"season": str(year), "stat": columns, "sport": {"id": sport}, "gameType": "R"}
    return split | ({"team": {"id": team}} if team else {})


def _block(stat_type, group, rows):
    return {"type": {"displayName": stat_type}, "group": {"displayName": group}, "splits": rows}


def _ids(text):
    return [int(part) for part in text.split(",") if part]


ROUTES = {
    r"/api/v1\.1/game/(\d+)/feed/live": feed,
    r"/api/v1/schedule": schedule,
    r"/api/v1/seasons/(\d+)": seasons,
    r"/api/v1/teams": teams,
    r"/api/v1/teams/(\d+)/roster/40Man": roster,
    r"/api/v1/sports/1/players": players,
    r"/api/v1/people": people,
    r"/api/v1/people/search": search,
    r"/api/v1/stats": stats,
    r"/api/v1/transactions": transactions,
}
