"""A card as a Discord message, always inside Discord's limits."""

import io
from typing import TypedDict

import discord

from bot.ui.card import Card
from bot.ui.charts.painter import Painter
from bot.ui.charts.spec import Table
from bot.ui.words import clip, plain

_CHART_NAME = "chart.png"
_EMBED_LIMIT = 6000


class MessageParts(TypedDict):
    embed: discord.Embed
    view: discord.ui.View
    files: list[discord.File]


async def to_message(card: Card, painter: Painter | None) -> MessageParts:
    """Return what `send` takes. Without a painter, as where files may not be attached, the chart is left out."""
    embed, files = to_embed(card), []
    if card.chart and painter:
        png = await painter.png(card.chart)
        files.append(discord.File(io.BytesIO(png), _CHART_NAME, description=clip(card.chart.alt, 1024)))
        embed.set_image(url=f"attachment://{_CHART_NAME}")
    elif card.chart and any(isinstance(panel, Table) for panel in card.chart.panels):
        # A table is the answer itself, and no mere picture of it.
        embed.description = clip(
            f"{card.text}\n{plain(card.chart.alt)}", min(4096, len(card.text) + _EMBED_LIMIT - len(embed))
        )
    if card.file:
        files.append(discord.File(io.BytesIO(card.file[1]), card.file[0]))
    return MessageParts(embed=embed, view=_to_view(card), files=files)


def to_embed(card: Card) -> discord.Embed:
    embed = discord.Embed(title=clip(card.title, 256), description=clip(card.text, 4096), color=card.tone)
    if card.footer:
        embed.set_footer(text=clip(card.footer, 1024))
    room = _EMBED_LIMIT - len(embed)
    for field in card.fields[:25]:
        name = clip(field.name, 256)
        room -= len(name)
        if room < 2:
            break
        value = clip(field.value, min(room, 1024))
        room -= len(value)
        embed.add_field(name=name, value=value, inline=field.inline)
    return embed


def _to_view(card: Card) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for row, menu in enumerate(card.menus):
        options = [
            discord.SelectOption(
                label=clip(one.label, 100), value=one.value, description=clip(one.description, 100) or None
            )
            for one in menu.options
        ]
        view.add_item(discord.ui.Select(custom_id=menu.id, placeholder=menu.placeholder, options=options, row=row))
    for row, buttons in enumerate(card.buttons, len(card.menus)):
        for button in buttons:
            style = discord.ButtonStyle[button.emphasis]
            label = clip(button.label, 80)
            view.add_item(
                discord.ui.Button(label=label, custom_id=button.id, style=style, row=row, disabled=button.disabled)
            )
    # Presses are routed by id. A stopped view is not kept by discord.py, which would otherwise hold every one sent.
    view.stop()
    return view
