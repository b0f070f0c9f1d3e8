"""How rare a moment is, which decides how big its post looks."""

from enum import IntEnum


class Rank(IntEnum):
    SMALL = 1  # Several a game. Left out once a channel has had its fill.
    NOTABLE = 2  # About one a game.
    BIG = 3  # A club has one every week or two. Worth a ping.
    HISTORIC = 4  # Years can pass without one.
