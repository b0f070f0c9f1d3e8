from hypothesis import given
from hypothesis import strategies as st

from bot.ui import words
from bot.ui.card import Card, Field
from bot.ui.message import to_embed

texts = st.integers(1, 7000).map(lambda length: "x" * length)


@given(texts, texts, texts, st.lists(st.builds(Field, texts, texts), max_size=30))
def test_no_card_can_exceed_discord_s_limits(title, text, footer, fields):
    embed = to_embed(Card(title, text, tuple(fields), footer))
    assert len(embed) <= 6000
    assert len(embed.title) <= 256
    assert len(embed.description) <= 4096
    assert len(embed.fields) <= 25
    assert all(len(field.name) <= 256 and 0 < len(field.value) <= 1024 for field in embed.fields)


def test_the_merely_unlikely_is_never_0_or_100_percent():
    assert [words.chance(p) for p in (1e-9, 0.794, 1 - 1e-9)] == ["under 1%", "79%", "over 99%"]


def test_links_mentions_and_headings_are_defused():
    assert words.plain("# [x](https://a.b) <#1> @here") == "\\# \\[x\\](https\\://a.b) \\<#1\\> @\u200bhere"
