"""Set up `.venv` beside this file if it needs it, then run the tests or a `smallsample` command.

python3 start.py demo
python3 start.py test [pytest's options]
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extras: str) -> None:
    wanted = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")))
    stamp = VENV / f"installed{extras}-{wanted.hexdigest()[:16]}"
    if stamp.exists():
        return
    sys.stderr.write("Installing into .venv. This takes a minute or two, once.\n")
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", "constraints.txt"]
    install.append("--only-binary=:all:")  # Compiling NumPy or SciPy would take an hour.
    if subprocess.call([PYTHON, *install, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip says why above.")
    stamp.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Small Sample needs Python 3.11 or later.")
    if sys.argv[1:2] == ["test"]:
        set_up("[test]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[2:]]
    else:
        set_up("")
        # Without -P, a bot.py in the working folder would be run instead.
        command = [str(PYTHON), "-P", "-m", "bot", *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)  # So that signals reach the bot itself.


if __name__ == "__main__":
    main()
