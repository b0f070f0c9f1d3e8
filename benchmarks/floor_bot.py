"""The floor: a bare discord.py bot that answers a constant. Arguments: API address, gateway address, token."""

import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket


class Floor(discord.Client):
    async def setup_hook(self):
        tree = discord.app_commands.CommandTree(self)

        @tree.command(description="Answer a constant")
        async def ping(interaction: discord.Interaction):
            await interaction.response.send_message("pong")

        await tree.sync()


if __name__ == "__main__":
    discord.http.Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY = sys.argv[1], yarl.URL(sys.argv[2])
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    Floor(intents=discord.Intents(guilds=True), guild_ready_timeout=0.1).run(sys.argv[3], log_handler=None)
