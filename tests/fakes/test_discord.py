"""The loopback Discord must bite where the real one does, or the tests built on it prove nothing."""

import asyncio
import io

import discord
import pytest
from discord import app_commands

from tests.fakes.discord import TOKEN, FakeDiscord, Upload


class Form(discord.ui.Modal, title="Form"):
    box = discord.ui.TextInput(label="Belief")

    async def on_submit(self, interaction):
        await interaction.response.send_message(self.box.value, ephemeral=True)


class Opener(discord.ui.View):
    @discord.ui.button(label="Open")
    async def open(self, interaction, _button):
        await interaction.response.send_modal(Form())


class Echo(app_commands.Group):
    @app_commands.command()
    async def text(self, interaction: discord.Interaction, words: str):
        await interaction.response.send_message(words, view=Opener())

    @text.autocomplete("words")
    async def complete(self, _interaction, current: str):
        return [app_commands.Choice(name=current * 2, value=current)]

    @app_commands.command()
    async def file(self, interaction: discord.Interaction, upload: discord.Attachment):
        await interaction.response.defer()
        await interaction.edit_original_response(attachments=[await upload.to_file()])


@pytest.fixture
async def loopback(monkeypatch):
    async with FakeDiscord(route_limit=(5, 0.05)) as loopback:
        loopback.capture(monkeypatch)
        yield loopback


@pytest.fixture
def channel(loopback):
    return loopback.add_guild().channel


@pytest.fixture
async def client(loopback, channel):
    async with discord.AutoShardedClient(intents=discord.Intents(guilds=True), guild_ready_timeout=0.01) as client:
        tree = app_commands.CommandTree(client)
        tree.add_command(Echo())
        await client.login(TOKEN)
        await tree.sync()
        connection = asyncio.create_task(client.connect())
        await loopback.until(lambda: client.get_channel(channel.id))
        yield client
    await connection


async def test_a_member_can_use_commands_buttons_and_forms(loopback, channel, client):
    assert (await loopback.autocomplete("echo text", channel, words="ab")).choices == [{"name": "abab", "value": "ab"}]
    reply = await loopback.slash("echo text", channel, words="hello")
    assert reply.text == "hello"
    answer = await loopback.submit(await loopback.click(reply.message, "Open"), "8 or 16")
    assert (answer.text, answer.message.ephemeral) == ("8 or 16", True)
    slow = await loopback.slash("echo file", loopback.add_channel(), upload=Upload("a.csv", b"1,2"))
    assert (slow.deferred, slow.message.files) == (True, {"a.csv": b"1,2"})


async def test_nonces_expire_and_stay_out_of_history(loopback, channel, client):
    place = client.get_channel(channel.id)
    first = await place.send("a", nonce="n")
    assert (await place.send("b", nonce="n")).id == first.id
    loopback.skip(minutes=5)
    await place.send("c", nonce="n")
    assert [(message.content, message.nonce) async for message in place.history()] == [("c", None), ("a", None)]


async def test_permissions_and_sizes_are_enforced(loopback, channel, client):
    place = client.get_channel(channel.id)
    await place.send("a")
    await loopback.deny(channel, "attach_files", "read_message_history")
    assert [message async for message in place.history()] == []
    with pytest.raises(discord.Forbidden):
        await place.send(file=discord.File(io.BytesIO(b"x"), "x.png"))
    with pytest.raises(discord.HTTPException, match="50035"):
        await place.send(embed=discord.Embed(title="x" * 257))


async def test_route_limits_are_announced_and_the_global_one_bites(loopback, channel, client):
    for _ in range(12):
        await client.get_channel(channel.id).send("a")
    assert loopback.count(status=429) == 0
    places = [client.get_partial_messageable(loopback.add_channel(channel.guild).id) for _ in range(110)]
    sends = [asyncio.create_task(place.send("a")) for place in places]
    await loopback.until(lambda: loopback.count(status=429))
    for send in sends:
        send.cancel()
    await asyncio.gather(*sends, return_exceptions=True)


async def test_a_dropped_gateway_resumes_with_what_it_missed(loopback, channel, client):
    await loopback.gateway.drop()
    assert (await loopback.slash("echo text", channel, words="still here")).text == "still here"
    assert len(loopback.gateway.identifies) == 1
