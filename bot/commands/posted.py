"""The button that every automatic post carries."""

from bot.cards.card import Card
from bot.cards.posted import KEY_ACTION, about_posts_card
from bot.commands.base import Topic, button
from bot.services.caller import Caller


class Posted(Topic):
    @button(KEY_ACTION, private=True)
    async def explain(self, _caller: Caller, *_key: str) -> Card:
        return about_posts_card()
