"""`python -m benchmarks [--json] [NAME...]` prints each timing beside its baseline from the same run."""

import argparse
import json
import subprocess
import sys

SUITES = ("commands", "startup", "updates", "pennant_race", "live_post", "push", "load", "real_pace", "season_memory")
_RUN_ONE = "import json, benchmarks.{} as suite; print(json.dumps(suite.measure()))"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(SUITES)}; by default all")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(SUITES):
        parser.error(f"no benchmark named {', '.join(unknown)}")
    results, failed = {}, []
    for name in arguments.names or SUITES:
        print(f"Measuring {name}...", file=sys.stderr)
        # A process each, so that one suite's memory and warm caches are no part of the next.
        run = subprocess.run([sys.executable, "-c", _RUN_ONE.format(name)], stdout=subprocess.PIPE)
        if run.returncode:
            failed.append(name)
            continue
        results[name] = [_with_ratio(row) for row in json.loads(run.stdout.splitlines()[-1])]
        if not arguments.json:
            print(*map(_line, results[name]), sep="\n")
    if arguments.json:
        print(json.dumps(results, indent=1))
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


def _with_ratio(row):
    return row | {"ratio": row["ours"] / row["baseline"] if row["baseline"] else None}


def _line(row):
    text = f"{row['name']:<66}{row['ours']:>10.3g} {row['unit']:<9}"
    if row["ratio"] is not None:
        text += f"baseline {row['baseline']:<9.3g}{row['ratio']:>6.2f}x"
    if row.get("target"):
        text += f"  target {row['target']:g}x{'' if row['ratio'] <= row['target'] else ': MISSED'}"
    return text


main()
