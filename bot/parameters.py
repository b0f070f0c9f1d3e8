"""The file of fitted numbers."""

from pathlib import Path

import msgspec

from core.errors import Refusal
from core.house.parameters import HouseParameters
from core.prospects.parameters import ProspectParameters

SHIPPED = Path(__file__).with_name("parameters.json")
_DIGITS = 6


class Parameters(msgspec.Struct, frozen=True):
    house: HouseParameters
    prospects: ProspectParameters


def load_parameters(path: Path | None = None) -> Parameters:
    """Read a file that `smallsample fit` wrote, by default the shipped one."""
    try:
        return msgspec.json.decode((path or SHIPPED).read_bytes(), type=Parameters)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is not a parameter file ({error}). Make one with `smallsample fit`.") from error


def save_parameters(parameters: Parameters, path: Path) -> None:
    text = msgspec.json.encode(parameters)
    rounded = msgspec.json.Decoder(float_hook=lambda number: float(f"{float(number):.{_DIGITS}g}")).decode(text)
    # A row of numbers to a line keeps the file small and its changes readable.
    path.write_bytes(msgspec.json.encode(rounded).replace(b"],", b"],\n") + b"\n")
