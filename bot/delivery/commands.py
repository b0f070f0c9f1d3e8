"""The button that every automatic post carries."""

from bot.delivery.cards import KEY_ACTION, about_posts_card
from bot.ui.caller import Caller
from bot.ui.card import Card
from bot.ui.topic import Topic, button


class Posted(Topic):
    @button(KEY_ACTION, private=True)
    async def explain(self, _caller: Caller, *_key: str) -> Card:
        return about_posts_card()
