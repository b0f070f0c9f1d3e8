"""/prior, and the buttons that save one in a tap."""

from dataclasses import dataclass

import discord
from discord import app_commands

from bot.features.contest.subjects import PriorSubjects
from bot.features.options import PLAYER_OR_CLUB_HINT, AnyStatOption, PlayerOrClubOption
from bot.features.priors import taps
from bot.features.priors.cards import (
    deleted_card,
    in_the_way_card,
    past_prior_card,
    prior_card,
    prior_list_card,
    sharing_card,
)
from bot.features.priors.priors import ListedPrior, Priors
from bot.features.priors.taps import Taps
from bot.seasons.players import player_key
from bot.ui.caller import Caller
from bot.ui.card import Card, button_id
from bot.ui.replies import caller_of
from bot.ui.topic import Topic, button
from bot.ui.words import clip
from core.contest.opinions import Lean
from core.errors import Refusal
from core.projection import MAX_PA
from core.reading.stats import samples
from core.stats import Stat, Style

_WHICH = "Which of your priors"


@dataclass(eq=False)
class PriorCommands(Topic):
    subjects: PriorSubjects
    priors: Priors
    taps: Taps

    prior = app_commands.Group(name="prior", description="What you believe about a player or a club")

    @prior.command(name="set", description="Save what you believe about a player or a club")
    @app_commands.describe(
        player=PLAYER_OR_CLUB_HINT,
        stat="What your belief is about, unless its own words say",
        belief="Such as: about 30 HR · 12-25 · .300 · plays every day · make the playoffs. Leave it out for a form",
        season_pa="Read a count as his talent per this many plate appearances, not as his final total",
        preseason="You believed this before the season, so all of it counts as evidence",
    )
    async def set_(
        self,
        interaction: discord.Interaction,
        player: PlayerOrClubOption,
        stat: AnyStatOption | None = None,
        belief: str | None = None,
        season_pa: app_commands.Range[int, 1, MAX_PA] | None = None,
        preseason: bool = False,
    ) -> None:
        if belief is None:
            found = await self.subjects.named(caller_of(interaction), player)
            chosen = self.subjects.stat_of(found, stat)
            form_id = button_id("form", found.id, chosen.key, season_pa or 0, int(preseason))
            await interaction.response.send_modal(_form(found.name, chosen, form_id))
        else:
            await self.reply(interaction, lambda caller: self._save(caller, player, stat, belief, season_pa, preseason))

    @prior.command(description="See one of your priors, and what the season has done to it")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, stat=_WHICH)
    async def show(
        self, interaction: discord.Interaction, player: PlayerOrClubOption, stat: AnyStatOption | None = None
    ) -> None:
        async def work(caller: Caller) -> Card:
            found = await self.priors.show_prior(caller, player, stat)
            return past_prior_card(found) if isinstance(found, ListedPrior) else prior_card(found, just_saved=False)

        await self.reply(interaction, work, private=True)

    @prior.command(name="list", description="List your priors")
    async def list_(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, lambda caller: self.turn_page(caller, "0"), private=True)

    @prior.command(description="Delete one of your priors")
    @app_commands.describe(player=PLAYER_OR_CLUB_HINT, stat=_WHICH)
    async def delete(
        self, interaction: discord.Interaction, player: PlayerOrClubOption, stat: AnyStatOption | None = None
    ) -> None:
        async def work(caller: Caller) -> Card:
            return deleted_card(await self.priors.delete_prior(caller, player, stat))

        await self.reply(interaction, work, private=True)

    @button("form")
    async def submit_form(
        self, caller: Caller, player_id: str, stat: str, season_pa: str, preseason: str, *answers: str
    ) -> Card:
        belief = _as_belief(*(answer.strip() for answer in answers))
        return await self._save(caller, player_key(player_id), stat, belief, int(season_pa) or None, preseason == "1")

    @button("priors", edit=True)
    async def turn_page(self, caller: Caller, index: str) -> Card:
        return prior_list_card(await self.priors.list_priors(caller, int(index)))

    @button("preseason")
    async def mark_preseason(self, caller: Caller, player_id: str, stat: str, owner_id: str, saved_at: str) -> Card:
        if int(owner_id) != caller.user_id:
            raise Refusal("That prior is someone else's. Save your own with `/prior set`.")
        view = await self.priors.mark_preseason(caller, player_key(player_id), stat, int(saved_at))
        return prior_card(view, just_saved=True)

    @button("share", private=True)
    async def share(self, caller: Caller, player_id: str, stat: str) -> Card:
        return sharing_card(await self.priors.set_sharing(caller, player_key(player_id), stat, shared=True))

    @button("unshare", private=True)
    async def unshare(self, caller: Caller, player_id: str, stat: str) -> Card:
        return sharing_card(await self.priors.set_sharing(caller, player_key(player_id), stat, shared=False))

    @button("enter", private=True)
    async def enter(self, caller: Caller, player_id: str, stat: str, owner_id: str) -> Card:
        if int(owner_id) != caller.user_id:
            raise Refusal("That prior is someone else's. Enter your own with `/prior set`.")
        return sharing_card(
            await self.priors.set_sharing(caller, player_key(player_id), stat, shared=True, switch=True)
        )

    @button("tap", private=True)
    async def tap(self, caller: Caller, player_id: str, stat: str, lean: str, old_id: str = "0") -> Card:
        saved = await self.taps.tap(caller, player_key(player_id), stat, Lean(lean), replacing=int(old_id))
        if isinstance(saved, taps.InTheWay):
            return in_the_way_card(saved, Lean(lean))
        return prior_card(saved, just_saved=True)

    @button("retap", edit=True)
    async def replace_with_tap(self, caller: Caller, *arguments: str) -> Card:
        return await self.tap(caller, *arguments)

    async def _save(
        self, caller: Caller, player: str, stat: str | None, belief: str, season_pa: int | None, preseason: bool
    ) -> Card:
        view = await self.priors.set_prior(caller, player, stat, belief, season_pa=season_pa, preseason=preseason)
        return prior_card(view, just_saved=True)


def _form(name: str, stat: Stat, form_id: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title=clip(f"{stat.label}: {name}", 45), custom_id=form_id, timeout=None)
    low, high = samples(stat)
    questions = [
        ("One best guess", "The final total." if stat.is_count else "The true level from here on.", high),
        ("Or a range: surprised if it's under", "One chance in ten that it is lower.", low),
        ("and surprised if it's over", "One chance in ten that it is higher.", high),
    ]
    if stat.style is Style.CHANCE:
        questions = [("Will they do it?", "Yes, no, or the chance that you give it.", "60%")]
    for index, (question, hint, example) in enumerate(questions):
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=str(index), placeholder=example, required=False, max_length=12
        )
        form.add_item(discord.ui.Label(text=question, description=hint, component=box))
    form.stop()  # Its answer is routed by id, so that it outlives a restart.
    return form


def _as_belief(guess: str, low: str = "", high: str = "") -> str:
    if guess and not low and not high:
        return guess
    if low and high and not guess:
        return f"{low} to {high}"
    raise Refusal("Fill in either the best guess, such as `20`, or both ends of the range, such as `12` and `25`.")
