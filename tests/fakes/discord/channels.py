"""The channel routes: messages, nonces, history and threads, under the bot's permissions."""

from aiohttp import web

from tests.fakes.discord.limits import at_most, check_message, read_body
from tests.fakes.discord.world import BOT_ID, ApiError

NONCE_SECONDS = 120


def require(allowed):
    if not allowed:
        raise ApiError(403, 50013, "Missing Permissions")


class ChannelRoutes:
    def __init__(self, discord):
        self.discord = discord
        self.nonces = {}

    def routes(self, api):
        channel = api + "/channels/{channel}"
        return [
            web.get(channel, self.get_channel, name="channel"),
            web.patch(channel, self.edit_channel, name="edit_channel"),
            web.post(channel + "/messages", self.send, name="send"),
            web.get(channel + "/messages", self.history, name="history"),
            web.get(channel + "/messages/{message}", self.get_message, name="message"),
            web.patch(channel + "/messages/{message}", self.edit, name="edit"),
            web.post(channel + "/messages/{message}/threads", self.start_thread, name="thread"),
        ]

    def _channel(self, request):
        channel = self.discord.channels.get(int(request.match_info["channel"]))
        if channel is None:
            raise ApiError(404, 10003, "Unknown Channel")
        if not channel.permissions.view_channel or (channel.guild and channel.guild.id not in self.discord.guilds):
            raise ApiError(403, 50001, "Missing Access")
        return channel

    def _message(self, request, channel):
        wanted = int(request.match_info["message"])
        message = next((message for message in reversed(channel.messages) if message.id == wanted), None)
        if message is None:
            raise ApiError(404, 10008, "Unknown Message")
        return message

    async def _checked_body(self, request):
        body, files = await read_body(request)
        channel = self._channel(request)
        check_message(body, files)
        require(channel.permissions.embed_links or not body.get("embeds"))
        require(channel.permissions.attach_files or not files)
        if channel.locked:
            raise ApiError(403, 160005, "Thread is locked")
        return channel, body, files

    async def get_channel(self, request):
        return self._channel(request).json()

    async def edit_channel(self, request):
        channel = self._channel(request)
        require(channel.parent and not channel.locked)
        channel.archived = (await request.json())["archived"]
        return channel.json()

    async def send(self, request):
        channel, body, files = await self._checked_body(request)
        require(channel.permissions.send_messages_in_threads if channel.parent else channel.permissions.send_messages)
        if not (body.get("content") or body.get("embeds") or files):
            raise ApiError(400, 50006, "Cannot send an empty message")
        now, nonce = self.discord.time.now(), body.get("nonce")
        # A nonce belongs to its author, not to a channel.
        message, expires = self.nonces.get(nonce, (None, 0))
        if not (body.get("enforce_nonce") and now < expires):
            channel.archived = False
            message = self.discord.add_message(channel, BOT_ID, body, files)
            self.nonces[nonce] = message, now + NONCE_SECONDS
        elif message not in message.channel.messages:
            raise ApiError(404, 10008, "Unknown Message")
        return message.json() | {"nonce": nonce}

    async def edit(self, request):
        channel, body, files = await self._checked_body(request)
        message = self._message(request, channel)
        if channel.archived:
            raise ApiError(400, 50083, "Thread is archived")
        message.edit(body, files)
        return message.json()

    async def history(self, request):
        channel = self._channel(request)
        if not channel.permissions.read_message_history:
            return []
        limit = int(request.query.get("limit", 50))
        at_most("limit", range(limit), 100)
        if "after" in request.query:
            page = [message for message in channel.messages if message.id > int(request.query["after"])][:limit]
        else:
            before = int(request.query.get("before", 2**63))
            page = [message for message in channel.messages if message.id < before][-limit:]
        return [message.json() for message in reversed(page)]

    async def get_message(self, request):
        channel = self._channel(request)
        if not channel.permissions.read_message_history:
            raise ApiError(403, 50001, "Missing Access")
        return self._message(request, channel).json()

    async def start_thread(self, request):
        name = (await request.json())["name"]
        channel = self._channel(request)
        message = self._message(request, channel)
        at_most("name", name, 100)
        if channel.parent or not channel.guild:
            raise ApiError(400, 50024, "Cannot execute action on this channel type")
        require(channel.permissions.create_public_threads)
        if message.id in self.discord.channels:
            raise ApiError(400, 160004, "A thread has already been created for this message")
        thread = self.discord.add_channel(channel.guild, name, parent=channel, channel_id=message.id)
        await self.discord.gateway.dispatch(channel.guild, "THREAD_CREATE", thread.json() | {"newly_created": True})
        return thread.json()
