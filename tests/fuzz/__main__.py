"""`python -m tests.fuzz TARGET [SECONDS]` fuzzes one parser with atheris, under caps on memory and time."""

import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bot", "core"]):
    from tests.fuzz.targets import TARGETS


def main(name="", seconds="30"):
    if name not in TARGETS:
        sys.exit(f"Name one of: {', '.join(TARGETS)}")
    warnings.simplefilter("error", RuntimeWarning)
    target, folder = TARGETS[name], Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    (folder / "words").write_text("".join(f'"{word.replace("_", " ")}"\n' for word in target.words.split()))
    limits = [f"-max_total_time={seconds}", "-timeout=2", "-rss_limit_mb=512", "-max_len=2048"]
    options = [f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *limits, *options, str(corpus)], target.__call__)
    atheris.Fuzz()


main(*sys.argv[1:])
