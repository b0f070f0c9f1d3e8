"""Games written in the many ways that fans write them read as that game, or are refused; and most are read."""

from collections import Counter
from random import Random

import pytest

from core.errors import Refusal
from core.outcomes import Line, Outcome, Role
from core.reading.results import parse_results

O = Outcome  # noqa: E741
PLAYS = {
    O.STRIKEOUT: "K|SO|strikeout|struck out swinging|K (looking)|ꓘ|dropped third strike|K 2-3|caught looking",
    O.WALK: "BB|walk|walked|drew a walk|4-pitch walk|full count walk|leadoff walk|base on balls",
    O.INTENTIONAL_WALK: "IBB|intentional walk|BB (intentional)|walked intentionally",
    O.HIT_BY_PITCH: "HBP|hit by pitch|plunked",
    O.SINGLE: "1B|single|base hit|ground ball single|infield single|single to left|bloop single|S7|single 8",
    O.DOUBLE: "2B|double|doubled|line drive double|ground-rule double|double down the line|two-out double|D9",
    O.TRIPLE: "3B|triple|tripled to right-center|stand-up triple",
    O.HOME_RUN: "HR|homer|home run|homered|went deep|HR (14)|HR to left|dinger|3-2 HR|HR (412 ft)|walk-off homer",
    O.OUT: "out|6-3|F8|groundout|groundout 2B|lineout 4|flyout to center|GIDP|6-4-3 DP|E6|ROE|FC|popup 1B|out (4-3)|"
    "flyout F9|5-3 groundout|fielder's choice|grounded out to short|L6|3U|1-3",
    O.SAC_FLY: "SF|sac fly|sac fly F8|sacrifice fly to right|SF9",
    O.SAC_BUNT: "SH|sac bunt|sac bunt 1-3",
}
HOMERS = {
    1: "solo HR|solo shot|HR (solo)|HR|homer",
    2: "2-run HR|two-run homer|HR (2 RBI)|2R HR|2 run bomb",
    3: "3-run homer|three-run shot|HR (3-run)",
    4: "grand slam|HR (grand slam)|grand slam HR|HR grand slam",
}
COLUMNS = {
    "hr": "HR|homer|home run",
    "triple": "3B|triple",
    "double": "2B|double",
    "walks": "BB|walk",
    "hbp": "HBP",
    "so": "K|SO|strikeout",
    "sf": "SF",
    "sh": "SH",
    "rbi": "RBI",
    "runs": "R|run",
    "sb": "SB|steal|stolen base",
}
WORDS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


def pick(random, choices):
    return random.choice(choices.split("|"))


def a_game(random):
    return random.choices(list(PLAYS), [22, 8, 1, 2, 15, 6, 2, 8, 40, 2, 1], k=random.randint(1, 6))


def counted(random, count, name):
    plural = "s" * (count != 1 and name.islower())
    forms = [f"{count} {name}{plural}"] * 4
    if name.islower() and count <= 10:
        forms.append(f"{WORDS[count]} {name}{plural}")
    if name.isalpha() and name.isupper():
        forms += [f"{count}{name}", f"{name} x{count}"]
    if count == 1:
        forms += [name] * 3 + [f"a {name}"] * name.islower()
    return random.choice(forms)


def joined(random, parts, spaces=True):
    if len(parts) > 1 and random.random() < 0.15:
        return f"{', '.join(parts[:-1])} and {parts[-1]}"
    return random.choice([", "] * 6 + ["; ", ",", "\n", " / "] + [" "] * spaces).join(parts)


def as_a_list(random):
    game, parts, rbi = a_game(random), [], 0
    for outcome in game:
        driven_in = random.randint(1, 4) if outcome is O.HOME_RUN and random.random() < 0.5 else 0
        parts.append(pick(random, HOMERS[driven_in] if driven_in else PLAYS[outcome]))
        rbi += driven_in or outcome in (O.HOME_RUN, O.SAC_FLY)
    line = Line.of(game)
    spaces = line.out < 2  # `6-3 groundout` is one play.
    return joined(random, parts, spaces), line._replace(runs=line.hr, rbi=rbi), Role.HITTER


def as_a_box_score(random):
    line = Line.of(a_game(random))
    on_base = line.hits - line.hr + line.walks
    line = line._replace(
        runs=line.hr + random.randint(0, on_base),
        rbi=line.hr + line.sf + random.randint(0, line.hits),
        sb=random.randint(0, min(on_base, 2)) * (random.random() < 0.3),
    )
    parts = [counted(random, n, pick(random, names)) for key, names in COLUMNS.items() if (n := getattr(line, key))]
    if line.ibb:
        parts = [part for part in parts if "BB" not in part and "walk" not in part]
        parts.append(f"{line.walks} BB ({line.ibb} IBB)")
    if line.out and random.random() < 0.3:
        parts.append(pick(random, "GIDP|ROE|FC|2 LOB|groundout"))
    random.shuffle(parts)
    head = pick(random, "{0}-for-{1}|{0} for {1}|{0}-{1}|{0}/{1}|went {0}-{1}|{1} AB, {0} H").format(line.hits, line.ab)
    rest = joined(random, parts)
    shape = pick(random, "{0}, {1}|{0}, {1}|{0} with {1}|{0} ({1})|{0} {1}|{1}, {0}") if parts else "{0}"
    return shape.format(head, rest), line, Role.HITTER


def as_a_start(random):
    outs, hits, walks, runs = random.randint(1, 27), random.randint(0, 9), random.randint(0, 5), random.randint(0, 6)
    so, hr, earned = random.randint(0, min(outs, 13)), random.randint(0, min(hits, runs, 2)), random.randint(0, runs)
    decision = random.choice(["", "", "wins", "losses", "saves"])
    line = Line(so=so, bb=walks, single=hits - hr, hr=hr, out=outs - so, outs_recorded=outs, runs=runs)
    line = line._replace(earned_runs=earned, **{decision: 1} if decision else {})
    whole, thirds = divmod(outs, 3)
    innings = random.choice([f"{whole}.{thirds}", f"{whole} {thirds}/3" if thirds else str(whole)])
    parts = [counted(random, hits, pick(random, "H|hit"))]
    parts += random.choice([[f"{runs} R", f"{earned} ER"], [f"{runs} runs ({earned} earned)"]])
    for count, names in ((walks, "BB|BB|walk|W"), (so, COLUMNS["so"]), (hr, COLUMNS["hr"])):
        if count or random.random() < 0.5:
            name = pick(random, names)
            parts.append(f"{count} W" if name == "W" else counted(random, count, name))
    parts = [f"{innings} {pick(random, 'IP|IP|innings')}", *parts, *[f"{outs * 5} pitches"] * (random.random() < 0.2)]
    if decision:
        said = pick(random, {"wins": "W|win|W (9-3)", "losses": "L|loss|L (2-7)", "saves": "SV|save|SV (12)"}[decision])
        parts.insert(random.choice([0, len(parts)]), said)
    return joined(random, parts), line, Role.PITCHER


@pytest.mark.parametrize("written", [as_a_list, as_a_box_score, as_a_start])
def test_a_known_game_reads_as_itself_or_is_refused(written):
    random, verdicts, misread = Random(10), Counter(), []
    for _ in range(1500):
        text, line, role = written(random)
        try:
            read = parse_results(text, role)
        except Refusal:
            verdicts["refused"] += 1
            continue
        verdicts["read"] += 1
        if read.line != line or read.is_totals:
            misread.append(text)
    assert not misread
    assert verdicts["read"] > 0.75 * verdicts.total()
