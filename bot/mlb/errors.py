"""What can go wrong with a request."""


class FeedError(Exception):
    """MLB or Savant gave no usable answer. The text is one plain line for the operator."""


class NotFound(FeedError):
    """There is no such player, game or season."""


class HostRefused(FeedError):
    """The service will not talk to this machine, and asking again soon cannot help."""
