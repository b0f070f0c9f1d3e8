import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent


def type_names(source):
    """Yield a module's classes and aliases, which are what it names in CamelCase."""
    for node in ast.parse(source).body:
        match node:
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                if re.match(r"_?[A-Z]+[a-z]", name):
                    yield name


def test_no_type_name_is_defined_twice():
    places = defaultdict(list)
    for package in ("core", "storage", "bot"):
        for path in (ROOT / package).rglob("*.py"):
            for name in type_names(path.read_text(encoding="utf-8")):
                places[name].append(str(path.relative_to(ROOT)))
    assert {"Refusal", "Floats"} <= places.keys()
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
