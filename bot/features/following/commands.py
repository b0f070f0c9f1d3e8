"""/follow, /unfollow, /recap and /status"""

from dataclasses import dataclass, replace
from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice, Range

from bot.features.following import follow_cards as cards
from bot.features.following.follows import (
    AUTOMATIC,
    EVERYTHING,
    EVERYTHING_HERE,
    NO_ROLE,
    Choices,
    Followed,
    Follows,
    follow_key,
)
from bot.features.following.recaps.box_score import box_score_card
from bot.features.following.recaps.card import BOX_SCORE
from bot.features.following.recaps.past_games import PastGames
from bot.features.following.samples import Samples
from bot.features.following.status import StatusCheck
from bot.features.following.status_card import status_card
from bot.features.options import ANY_PLAYER_HINT, MOST_CHOICES, AnyPlayerOption, PlayerOption, StatOption, TeamOption
from bot.ui.caller import Caller, check_may_schedule
from bot.ui.card import Card
from bot.ui.pages import Page
from bot.ui.replies import caller_of, check_can_post
from bot.ui.topic import Topic, button
from bot.ui.words import clip
from core.errors import Refusal
from core.games import MAX_SPOILER_DELAY
from storage.follows import Mode

_Delay = Range[int, 0, MAX_SPOILER_DELAY]
_MODES = [Choice(name=name, value=mode.value) for mode, name in cards.MODE_NAMES.items()]
_SETTINGS = {
    "mode": "What to post during games. A team starts on big moments, and a player on every plate appearance",
    "stat": "Always show this stat. By default a post shows whichever the play moved",
    "delay": "Seconds to hold back this channel's posts and commands, for fans on a slow stream; up to 600",
    "threads": "Put each game's plays in a thread of its own",
    "ping": "A role to ping for only the biggest moments, such as a walk-off",
}
_LIVE_CARD = "Keep one card for each game up to date, from before the first pitch. On by default"


@dataclass(eq=False)
class FollowCommands(Topic):
    follows: Follows
    past_games: PastGames
    samples: Samples
    status_check: StatusCheck

    # Discord hides a group only as a whole, and `/follow list` is for everyone.
    follow = app_commands.Group(
        name="follow",
        description="Have real games posted in this channel",
        allowed_contexts=app_commands.AppCommandContext(guild=True),
        allowed_installs=app_commands.AppInstallationType(guild=True),
    )

    @follow.command(description="Post a team's big moments and recaps here (needs Manage Channels)")
    @app_commands.describe(team="Start typing a team", live_card=_LIVE_CARD, **_SETTINGS)
    @app_commands.choices(mode=_MODES)
    async def team(
        self,
        interaction: discord.Interaction,
        team: TeamOption,
        mode: str | None = None,
        stat: StatOption | None = None,
        delay: _Delay | None = None,
        threads: bool | None = None,
        live_card: bool | None = None,
        ping: discord.Role | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            choices = await self._choices(interaction, mode, stat, delay, threads, ping)
            choices = replace(choices, live_card=live_card)
            return await self._confirm(caller, await self.follows.follow_team(caller, team, choices))

        await self.reply(interaction, work)

    @follow.command(description="Post a player's games here, from the majors or the minors (needs Manage Channels)")
    @app_commands.describe(player=ANY_PLAYER_HINT, **_SETTINGS)
    @app_commands.choices(mode=_MODES)
    async def player(
        self,
        interaction: discord.Interaction,
        player: AnyPlayerOption,
        mode: str | None = None,
        stat: StatOption | None = None,
        delay: _Delay | None = None,
        threads: bool | None = None,
        ping: discord.Role | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            choices = await self._choices(interaction, mode, stat, delay, threads, ping)
            return await self._confirm(caller, await self.follows.follow_player(caller, player, choices))

        await self.reply(interaction, work)

    @follow.command(description="Change how all of this channel's follows are posted (needs Manage Channels)")
    @app_commands.describe(
        live_card=_LIVE_CARD, clear="Stop pinging a role, or stop always showing one stat", **_SETTINGS
    )
    @app_commands.choices(mode=_MODES)
    async def settings(
        self,
        interaction: discord.Interaction,
        mode: str | None = None,
        stat: StatOption | None = None,
        delay: _Delay | None = None,
        threads: bool | None = None,
        live_card: bool | None = None,
        ping: discord.Role | None = None,
        clear: Literal["ping", "stat"] | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            choices = await self._choices(interaction, mode, stat, delay, threads, ping)
            choices = replace(choices, live_card=live_card)
            if clear:
                choices = (
                    replace(choices, ping_role=NO_ROLE) if clear == "ping" else replace(choices, stat_key=AUTOMATIC)
                )
            return cards.settings_card(await self.follows.change_settings(caller, choices))

        await self.reply(interaction, work)

    @follow.command(name="list", description="What this server's channels follow")
    async def list_(self, interaction: discord.Interaction) -> None:
        await self.reply(interaction, lambda caller: self.turn_page(caller, "0"), private=True)

    @app_commands.command(description="Stop posting a team or a player here (needs Manage Channels)")
    @app_commands.describe(who="A team, a player or everything; not needed if the channel follows only one")
    @app_commands.allowed_contexts(guilds=True)
    @app_commands.allowed_installs(guilds=True)
    @app_commands.default_permissions(manage_channels=True)
    async def unfollow(self, interaction: discord.Interaction, who: str | None = None) -> None:
        async def work(caller: Caller) -> Card:
            return cards.unfollowed_card(*await self.follows.unfollow(caller, who))

        await self.reply(interaction, work)

    @unfollow.autocomplete("who")
    async def _followed(self, interaction: discord.Interaction, text: str) -> list[Choice[str]]:
        here = await self.follows.list_follows(caller_of(interaction), only_here=True)
        choices = [Choice(name=clip(each.label, 100), value=follow_key(each.follow)) for each in here]
        choices += [Choice(name=EVERYTHING_HERE, value=EVERYTHING)] * (len(here) > 1)
        return [choice for choice in choices if text.casefold() in choice.name.casefold()][:MOST_CHOICES]

    @app_commands.command(description="A finished game's story, and what it did to the projections")
    @app_commands.describe(
        team="By default what this channel follows",
        player="Only this player's game",
        date="By default the latest game: yesterday, Apr 6",
        game="1 or 2 of a doubleheader",
        stat="Show this stat for everyone",
    )
    async def recap(
        self,
        interaction: discord.Interaction,
        team: TeamOption | None = None,
        player: PlayerOption | None = None,
        date: str | None = None,
        game: Range[int, 1, 2] | None = None,
        stat: StatOption | None = None,
    ) -> None:
        async def work(caller: Caller) -> Card:
            return await self.past_games.find_recap(
                caller, team=team, player=player, day_text=date, number=game, stat_key=stat
            )

        await self.reply(interaction, work)

    @app_commands.command(description="Whether posts are flowing, any paused channels, and the next games")
    async def status(self, interaction: discord.Interaction) -> None:
        async def work(caller: Caller) -> Card:
            return status_card(await self.status_check.of_server(caller))

        await self.reply(interaction, work, private=True)

    @button("follows", edit=True)
    async def turn_page(self, caller: Caller, index: str) -> Card:
        return cards.list_card(Page.of(await self.follows.list_follows(caller), int(index)))

    @button(BOX_SCORE, private=True)
    async def box_score(self, caller: Caller, game_id: str) -> Card:
        return box_score_card(await self.past_games.finished_game(caller, int(game_id)))

    @button("tidy", private=True)
    async def tidy(self, caller: Caller) -> Card:
        return cards.tidied_card(await self.follows.forget_deleted_channels(caller))

    async def _choices(
        self,
        interaction: discord.Interaction,
        mode: str | None,
        stat: str | None,
        delay: int | None,
        threads: bool | None,
        ping: discord.Role | None,
    ) -> Choices:
        """Check that the caller may ask for this, and then that the bot could do it."""
        caller = caller_of(interaction)
        check_may_schedule(caller)
        had_threads = any(each.follow.threads for each in await self.follows.list_follows(caller, only_here=True))
        check_can_post(interaction, game_threads=had_threads if threads is None else threads)
        if ping:
            _check_may_ping(interaction, ping)
        return Choices(Mode(mode) if mode else None, stat, delay, threads, ping_role=ping.id if ping else None)

    async def _confirm(self, caller: Caller, followed: Followed) -> Card:
        return cards.followed_card(followed, await self.samples.sample_of(caller, followed))


def _check_may_ping(interaction: discord.Interaction, role: discord.Role) -> None:
    """The bot must not ping for someone whom Discord would not let ping that role."""
    if role.id == interaction.guild_id:
        raise Refusal("The bot never pings everyone. Pick a role that fans can choose to have.")
    both_may = interaction.permissions.mention_everyone and interaction.app_permissions.mention_everyone
    if not (role.mentionable or both_may):
        raise Refusal('That role cannot be pinged. Turn on "Allow anyone to @mention this role" in its settings first.')
