import os
import subprocess
import sys


def test_the_demo_prints_where_the_output_is_not_unicode():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "bot", "demo"], env=environment, capture_output=True, check=True)
    assert "Pedroia" in done.stdout.decode("cp1252")
