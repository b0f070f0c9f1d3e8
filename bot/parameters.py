"""The file of fitted numbers, which has a section for each model."""

from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from core.clubs.strength import ClubParameters
from core.errors import Refusal
from core.house.parameters import HouseParameters
from core.house.totals.parameters import TotalsParameters
from core.prospects.parameters import ProspectParameters
from core.win_probability import WinProbabilityParameters

SHIPPED = Path(__file__).with_name("parameters.json")
_DIGITS = 6
Section = TypeVar("Section")


class Parameters(msgspec.Struct, frozen=True):
    """Every section, as the bot needs them."""

    house: HouseParameters
    totals: TotalsParameters
    clubs: ClubParameters
    prospects: ProspectParameters
    win_probability: WinProbabilityParameters


def load_parameters() -> Parameters:
    return msgspec.json.decode(SHIPPED.read_bytes(), type=Parameters)


class ParameterFile:
    """What `smallsample fit` writes. A section is null if the history had nothing to fit it on."""

    def __init__(self, sections: dict[str, Any] | None = None) -> None:
        self._sections = sections or {}

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(msgspec.json.decode(path.read_bytes(), type=dict[str, dict[str, Any] | None]))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Refusal(f"{path} is not a parameter file ({error}). Make one with `smallsample fit`.") from error

    def get(self, name: str, kind: type[Section]) -> Section:
        if self._sections.get(name) is None:
            raise Refusal(
                f"The parameter file has no {name} section. Run `smallsample fit` on a history that covers it."
            )
        try:
            return msgspec.convert(self._sections[name], kind, str_keys=True)
        except msgspec.ValidationError as error:
            raise Refusal(f"The {name} section is from another version ({error}). Run `smallsample fit`.") from error

    def put(self, name: str, section: object) -> None:
        """Keep a section as it will be read back, so that a model fitted on top of it sees the same numbers."""
        rounding = msgspec.json.Decoder(float_hook=lambda number: float(f"{float(number):.{_DIGITS}g}"))
        self._sections[name] = rounding.decode(msgspec.json.encode(section))

    def write(self, path: Path) -> None:
        # A row of numbers to a line keeps changes readable, and lines between the sections let git merge them.
        sections = [
            b'"%s":\n%s' % (name.encode(), msgspec.json.encode(section).replace(b"],", b"],\n"))
            for name, section in sorted(self._sections.items())
        ]
        path.write_bytes(b"{\n" + b"\n,\n".join(sections) + b"\n}\n")
