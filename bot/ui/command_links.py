"""Commands that can be tapped in a message."""

import re

_COMMAND = re.compile(r"`/([a-z]+)((?: [a-z]+)?)`")


class CommandLinks:
    def __init__(self) -> None:
        self.ids: dict[str, int] = {}  # By top-level name, once Discord has given them.

    def tappable(self, text: str) -> str:
        """Link each whole command that is written as code, such as `/follow team`."""
        return _COMMAND.sub(lambda m: f"</{m[1]}{m[2]}:{self.ids[m[1]]}>" if m[1] in self.ids else m[0], text)
