"""The one exception that people see."""


class Refusal(Exception):
    """A request that cannot be met. Its plain text says why, and shows an input that works.

    Text between backticks is shown as code. Nothing else in it is markup.
    """
