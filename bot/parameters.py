"""The file of fitted numbers."""

from pathlib import Path
from typing import TypeVar

import msgspec

from core.errors import Refusal
from core.house.parameters import HouseParameters
from core.prospects.parameters import ProspectParameters

SHIPPED = Path(__file__).with_name("parameters.json")
_DIGITS = 6
Section = TypeVar("Section")


class Parameters(msgspec.Struct, frozen=True):
    house: HouseParameters
    prospects: ProspectParameters


class Fitted(msgspec.Struct, frozen=True):
    """What `smallsample fit` writes. A section is null if the history had nothing to fit it on."""

    house: HouseParameters | None = None
    prospects: ProspectParameters | None = None


def load_fitted(path: Path | None = None) -> Fitted:
    """Read a file that `smallsample fit` wrote, by default the shipped one."""
    try:
        return msgspec.json.decode((path or SHIPPED).read_bytes(), type=Fitted)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is not a parameter file ({error}). Make one with `smallsample fit`.") from error


def load_parameters() -> Parameters:
    """Read the shipped file, which must have both sections."""
    fitted = load_fitted()
    return Parameters(required(fitted.house, "house"), required(fitted.prospects, "prospects"))


def required(section: Section | None, name: str) -> Section:
    if section is None:
        raise Refusal(f"The parameter file has no {name} section. Run `smallsample fit` on a history that covers it.")
    return section


def save_parameters(parameters: Parameters | Fitted, path: Path) -> None:
    text = msgspec.json.encode(parameters)
    rounded = msgspec.json.Decoder(float_hook=lambda number: float(f"{float(number):.{_DIGITS}g}")).decode(text)
    # A row of numbers to a line keeps the file small and its changes readable.
    path.write_bytes(msgspec.json.encode(rounded).replace(b"],", b"],\n") + b"\n")
