"""Name search beside a plain baseline, and 5,000-row imports: `python -m benchmarks.reading`."""

import asyncio
import csv
import gc
import io
import itertools
import json
import os
import random
import tempfile
import time

import numpy as np
import openpyxl
from rapidfuzz import process, utils

from bot.clock import SetClock
from bot.runtime.app import open_app
from bot.seasons.directory import VERSION_NOTE
from bot.settings import Settings
from bot.ui.caller import Caller
from core.outcomes import Line
from core.people import Player
from core.reading.names import NameIndex
from storage.database import upsert
from storage.notes import write_note
from storage.tables import reference
from tests.server import OPENING_DAY, player_row

PLAYERS, ROWS = 8000, 5000


def made_up_names(chance):
    sounds = ["".join(pair) for pair in itertools.product("bcdghjlmnprstvw", ("a", "e", "i", "o", "an", "er", "el"))]
    firsts = ["".join(chance.sample(sounds, 2)).title() for _ in range(800)]
    names = {f"{chance.choice(firsts)} {''.join(chance.sample(sounds, 3)).title()}" for _ in range(2 * PLAYERS)}
    return chance.sample(sorted(names), PLAYERS)


def p95_ms(work, queries):
    times = []
    for query in queries:
        start = time.perf_counter()
        work(query)
        times.append(time.perf_counter() - start)
    return 1000 * np.percentile(times, 95)


def time_search(names, chance):
    """Each keystroke of 100 names, of which a third have two letters swapped."""
    typed = [n[:2] + n[3] + n[2] + n[4:] if i % 3 == 0 else n for i, n in enumerate(chance.sample(names, 100))]
    queries = [name[:end] for name in typed for end in range(1, len(name) + 1)]
    start = time.perf_counter()
    index = NameIndex(Player(number, name) for number, name in enumerate(names))
    return {
        "build_ms": 1000 * (time.perf_counter() - start),
        "p95_ms": p95_ms(index.search, queries),
        "plain_rapidfuzz_p95_ms": p95_ms(
            lambda query: process.extract(query, names, processor=utils.default_process, limit=25), queries[::10]
        ),
    }


def files_of(names, chance):
    header = ["Name", "Team", "PA", "AB", "H", "HR", "BB", "SO", "AVG", "OBP", "SLG", *(f"x{i}" for i in range(19))]
    rows = [
        [name, "BOS", 600, 540, 150, chance.randint(1, 40), 50, 120, 0.278, 0.34, 0.45, *range(19)] for name in names
    ]
    csv.writer(text := io.StringIO()).writerows([header, *rows])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [header, *rows]:
        sheet.append(row)
    book.save(packed := io.BytesIO())
    forms = ("{}", "{}-{}", "{} or {}")
    beliefs = "".join(
        f"{name},HR,{chance.choice(forms).format(*sorted(chance.sample(range(1, 50), 2)))}\n" for name in names
    )
    return {"csv": text.getvalue().encode(), "xlsx": packed.getvalue(), "beliefs": beliefs.encode()}


async def watched(work):
    """Return the work's result, its seconds, and the longest that it kept the event loop from anything else."""
    task, start, worst = asyncio.ensure_future(work), time.perf_counter(), 0.0
    cpu_start = _cpu_seconds()
    while not task.done():
        before = time.perf_counter()
        await asyncio.sleep(0.001)
        worst = max(worst, time.perf_counter() - before)
    seconds, cpu_seconds = time.perf_counter() - start, _cpu_seconds() - cpu_start
    return task.result(), {"seconds": seconds, "cpu_seconds": cpu_seconds, "longest_stall_ms": 1000 * worst}


def _cpu_seconds():
    return sum(os.times()[:4])  # With the workbook reader's.


async def time_files(names, chance, folder):
    settings = Settings(_env_file=None, database_url=f"sqlite:///{folder}/benchmark.db")
    line = Line.from_box(ab=400, h=100, hr=12, walks=35, so=90, games=110)._asdict()
    figures = {}
    async with open_app(settings, SetClock(OPENING_DAY), offline=True) as app:
        async with app.db.write() as connection:
            await upsert(connection, reference.players, [player_row(i, name) for i, name in enumerate(names, 1)])
            seasons = [
                {"player_id": i, "role": "hitter", "season": year, "level": 1, "team_id": 111, **line}
                for i in range(1, len(names) + 1)
                for year in (2012, 2013, 2014)
            ]
            await upsert(connection, reference.season_lines, seasons)
            await write_note(connection, VERSION_NOTE, "benchmark")
        await app.directory.refresh()
        gc.freeze()  # As the running bot does once it has started.
        for user, (kind, data) in enumerate(files_of(names[:ROWS], chance).items(), 1):
            caller = Caller(user, 1)
            plan, figures[f"{kind}_preview"] = await watched(app.importer.plan_import(caller, data, "upload"))
            count, figures[f"{kind}_confirm"] = await watched(app.importer.apply_import(caller, plan, overwrite=True))
            assert count == ROWS
        _, figures["export"] = await watched(app.importer.export_priors(caller))
    return figures


def measure():
    chance = random.Random(1)
    names = made_up_names(chance)
    with tempfile.TemporaryDirectory() as folder:
        return {"name_search": time_search(names, chance), "files": asyncio.run(time_files(names, chance, folder))}


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
