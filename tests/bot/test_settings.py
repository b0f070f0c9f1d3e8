import pytest

from bot.settings import Settings
from core.errors import Refusal


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("SHARD_IDS", "0,1", r"\[0, ?1\]"),
        ("SHARD_IDS", "[0]", "must be below SMALLSAMPLE_SHARD_COUNT"),
        ("ARBITRATION_SHARES", "40,60", r"\[0.4,0.6,0.8\]"),
    ],
)
def test_a_wrong_list_gets_an_example_that_works(name, value, words, monkeypatch):
    monkeypatch.setenv(f"SMALLSAMPLE_{name}", value)
    with pytest.raises(Refusal, match=words):
        Settings(_env_file=None)
