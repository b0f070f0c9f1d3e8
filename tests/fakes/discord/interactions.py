"""Slash commands: syncing them, using them as a member would, and the bot's replies."""

import asyncio
import copy
import time
from dataclasses import dataclass, field

from aiohttp import web

from tests.fakes.discord import limits
from tests.fakes.discord.world import (
    BOT_ID,
    EPHEMERAL,
    ApiError,
    Channel,
    Message,
    member_json,
    role_json,
    user_json,
    walk_components,
)

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE, CHOICES, MODAL = 4, 5, 6, 7, 8, 9
USER_OPTION, CHANNEL_OPTION, ROLE_OPTION, ATTACHMENT_OPTION = 6, 7, 8, 11
TEXT_INPUT = 4
TOKEN_SECONDS = 15 * 60


@dataclass
class Upload:
    """A file given to a command's attachment option."""

    name: str
    data: bytes


@dataclass(eq=False)
class Reply:
    """What came of one interaction. Times are seconds from its dispatch."""

    channel: Channel
    user: int
    issued_at: float
    source: Message | None = None
    message: Message | None = None
    followups: list = field(default_factory=list)
    choices: list | None = None
    modal: dict | None = None
    deferred: bool = False
    acknowledged_in: float | None = None
    answered_in: float | None = None
    started: float = field(default_factory=time.perf_counter)
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def text(self):
        return self.message.text

    def finish(self):
        if not self.answered.is_set():
            self.answered_in = time.perf_counter() - self.started
            self.answered.set()


class Interactions:
    def __init__(self, discord):
        self.discord = discord
        self.commands = {}
        self.syncs = 0
        self._replies = {}
        self._uploads = {}

    def routes(self, api):
        webhook = api + "/webhooks/{application}/{token}"
        return [
            web.get(api + "/applications/{application}/commands", self._list_commands, name="commands"),
            web.put(api + "/applications/{application}/commands", self._sync, name="sync"),
            web.post(api + "/interactions/{id}/{token}/callback", self._callback, name="callback"),
            web.post(webhook, self._follow_up, name="followup"),
            web.route("*", webhook + "/messages/{message}", self._original, name="original"),
            web.get("/attachments/{id}", self._download, name="download"),
        ]

    async def slash(self, command, channel, /, *, focused=None, user=1, permissions=None, roles=(), **options):
        """Use a synced command, such as "prior set", and wait for its answer.

        `user` is a member's id, with the `discord.Permissions` and role ids given. Naming the `focused` option asks
        for its autocomplete choices.
        """
        names = command.split()
        specs = [self.commands[names[0]]]
        for name in names[1:]:
            specs.append({spec["name"]: spec for spec in specs[-1]["options"]}[name])
        types = {spec["name"]: spec["type"] for spec in specs[-1].get("options", [])}
        resolved = {}
        given = [
            {"name": name, "type": types[name], "value": self._resolve(types[name], value, resolved)}
            | ({"focused": True} if name == focused else {})
            for name, value in options.items()
        ]
        for spec in reversed(specs[1:]):
            given = [{"name": spec["name"], "type": spec["type"], "options": given}]
        data = {"id": specs[0]["id"], "name": names[0], "type": 1, "options": given, "resolved": resolved}
        return await self._interact(AUTOCOMPLETE if focused else COMMAND, data, channel, user, permissions, roles)

    async def click(self, message, label, *, user=1, permissions=None, roles=()):
        data = {"custom_id": message.buttons[label], "component_type": 2}
        return await self._interact(COMPONENT, data, message.channel, user, permissions, roles, message)

    async def pick(self, message, label, *, user=1, permissions=None, roles=()):
        custom_id, value = message.menu_options[label]
        data = {"custom_id": custom_id, "component_type": 3, "values": [value]}
        return await self._interact(COMPONENT, data, message.channel, user, permissions, roles, message)

    async def submit(self, reply, *values):
        """Fill in the text boxes of the form that `reply` opened, in order."""
        rows = copy.deepcopy(reply.modal["components"])
        typed = iter(values)
        for part in walk_components(rows):
            if part["type"] == TEXT_INPUT:
                part["value"] = next(typed, part.get("value") or "")
        data = {"custom_id": reply.modal["custom_id"], "components": rows}
        return await self._interact(MODAL_SUBMIT, data, reply.channel, reply.user, None, (), reply.source)

    def _resolve(self, option_type, value, resolved):
        if option_type == USER_OPTION:
            kind, entity = "users", user_json(value)
        elif option_type == CHANNEL_OPTION:
            kind, entity = "channels", value.json() | {"permissions": str(value.permissions.value)}
        elif option_type == ROLE_OPTION:
            kind, entity = "roles", role_json(value, f"role{value}")
        elif option_type == ATTACHMENT_OPTION:
            upload_id = str(self.discord.time.snowflake())
            self._uploads[upload_id] = value.data
            url = f"{self.discord.origin}/attachments/{upload_id}"
            kind = "attachments"
            entity = {"id": upload_id, "filename": value.name, "size": len(value.data), "url": url, "proxy_url": url}
        else:
            return value
        resolved.setdefault(kind, {})[entity["id"]] = entity
        return entity["id"]

    async def _interact(self, kind, data, channel, user, permissions, roles, source=None):
        interaction_id = self.discord.time.snowflake()
        payload = {
            "id": str(interaction_id),
            "application_id": str(BOT_ID),
            "type": kind,
            "data": data,
            "token": f"interaction-{interaction_id}",
            "version": 1,
            "channel": channel.json(),
            "channel_id": str(channel.id),
            "app_permissions": str(channel.permissions.value),
            "attachment_size_limit": limits.FILE_BYTES,
            "context": 0 if channel.guild else 1,
        }
        if channel.guild:
            member = member_json(user, roles) | {"permissions": str(permissions.value if permissions else 0)}
            payload |= {"guild_id": str(channel.guild.id), "member": member}
            payload["authorizing_integration_owners"] = {"0": str(channel.guild.id)}
        else:
            payload["user"] = user_json(user)
        if source:
            payload["message"] = source.json()
        reply = self._replies[payload["token"]] = Reply(channel, user, self.discord.time.now(), source)
        await self.discord.gateway.dispatch(channel.guild, "INTERACTION_CREATE", payload)
        async with asyncio.timeout(self.discord.patience):
            await reply.answered.wait()
        return reply

    async def _list_commands(self, _request):
        return list(self.commands.values())

    async def _sync(self, request):
        commands = await request.json()
        limits.at_most("commands", commands, 100)
        for command in commands:
            limits.check_command(command)
        added = {"id": str(self.discord.time.snowflake()), "application_id": str(BOT_ID), "description": ""}
        self.commands = {command["name"]: added | command for command in commands}
        self.syncs += 1
        return list(self.commands.values())

    async def _callback(self, request):
        reply = self._replies.get(request.match_info["token"])
        body, files = await limits.read_body(request)
        if reply and reply.acknowledged_in is not None:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if reply is None or time.perf_counter() - reply.started > self.discord.answer_within:
            raise ApiError(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.get("data") or {}
        if kind == CHOICES:
            limits.check_choices(data["choices"])
            reply.choices = data["choices"]
        elif kind == MODAL:
            limits.at_most("title", data["title"], 45)
            limits.check_components(data["components"])
            reply.modal = data
        else:
            limits.check_message(data, files)
            if kind in (MESSAGE, DEFERRED_MESSAGE):
                reply.message = self.discord.add_message(reply.channel, BOT_ID, data, files)
            else:
                reply.message = reply.source
            if kind == UPDATE:
                reply.message.edit(data, files)
        reply.acknowledged_in = time.perf_counter() - reply.started
        reply.deferred = kind in (DEFERRED_MESSAGE, DEFERRED_UPDATE)
        if not reply.deferred:
            reply.finish()
        answer = {"interaction": {"id": request.match_info["id"]}}
        if kind in (MESSAGE, UPDATE):
            answer["interaction"]["response_message_id"] = str(reply.message.id)
            answer["resource"] = {"type": kind, "message": reply.message.json()}
        return answer

    def _acknowledged(self, request):
        reply = self._replies.get(request.match_info["token"])
        if reply is None or reply.acknowledged_in is None:
            raise ApiError(404, 10015, "Unknown Webhook")
        if self.discord.time.now() - reply.issued_at > TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        return reply

    async def _original(self, request):
        reply = self._acknowledged(request)
        if request.method == "DELETE":
            if reply.message in reply.channel.messages:
                reply.channel.messages.remove(reply.message)
            reply.message = None
            return web.Response(status=204)
        if request.method == "PATCH":
            self._fill(reply, *await limits.read_body(request))
        return reply.message.json()

    async def _follow_up(self, request):
        reply = self._acknowledged(request)
        body, files = await limits.read_body(request)
        if reply.message and reply.message is not reply.source and not reply.answered.is_set():
            self._fill(reply, body, files)
            return reply.message.json()
        limits.check_message(body, files)
        reply.followups.append(self.discord.add_message(reply.channel, BOT_ID, body, files))
        reply.message = reply.message or reply.followups[-1]
        reply.finish()
        return reply.followups[-1].json()

    def _fill(self, reply, body, files):
        limits.check_message(body, files)
        # The first response fixed whether the reply is private.
        reply.message.edit(body | {"flags": reply.message.body.get("flags", 0) & EPHEMERAL}, files)
        reply.finish()

    async def _download(self, request):
        return web.Response(body=self._uploads[request.match_info["id"]])
