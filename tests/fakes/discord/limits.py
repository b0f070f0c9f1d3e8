"""Discord's limits of size and rate."""

import json
import time

from tests.fakes.discord.world import ApiError, embed_texts, walk_components

FILE_BYTES = 10 * 2**20
REQUEST_BYTES = 25 * 2**20


def at_most(what, items, limit):
    if len(items or "") > limit:
        raise ApiError(400, 50035, f"Invalid Form Body: {what} must be {limit} or fewer in length")


async def read_body(request):
    """Return a request's JSON and its files by name."""
    if request.content_type != "multipart/form-data":
        return await request.json(), {}
    body, files = {}, {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files


def check_message(body, files):
    at_most("content", body.get("content"), 2000)
    at_most("nonce", body.get("nonce"), 25)
    embeds = body.get("embeds") or []
    at_most("embeds", embeds, 10)
    at_most("all embed text", "".join(text for embed in embeds for text in embed_texts(embed)), 6000)
    for embed in embeds:
        at_most("title", embed.get("title"), 256)
        at_most("description", embed.get("description"), 4096)
        at_most("footer", embed.get("footer", {}).get("text"), 2048)
        at_most("author", embed.get("author", {}).get("name"), 256)
        at_most("fields", embed.get("fields"), 25)
        for item in embed.get("fields", []):
            at_most("field name", item["name"], 256)
            at_most("field value", item["value"], 1024)
    check_components(body.get("components") or [])
    at_most("files", files, 10)
    for attachment in body.get("attachments") or []:
        at_most("alt text", attachment.get("description"), 1024)
    sizes = [len(data) for data in files.values()]
    if max(sizes, default=0) > FILE_BYTES or sum(sizes) > REQUEST_BYTES:
        raise ApiError(413, 40005, "Request entity too large")


def check_components(rows):
    at_most("rows", rows, 5)
    custom_ids = []
    for component in walk_components(rows):
        at_most("row", component.get("components"), 5)
        at_most("label", component.get("label"), 80)
        at_most("options", component.get("options"), 25)
        if "custom_id" in component:
            at_most("custom_id", component["custom_id"], 100)
            custom_ids.append(component["custom_id"])
    if len(set(custom_ids)) < len(custom_ids):
        raise ApiError(400, 50035, "Invalid Form Body: custom_id cannot be duplicated")


def check_choices(choices):
    at_most("choices", choices, 25)
    for choice in choices:
        at_most("choice name", choice["name"], 100)
        at_most("choice value", str(choice["value"]), 100)


def check_command(command):
    """Check a command or option, and return the text that counts toward a command's 8,000 characters."""
    at_most("name", command["name"], 32)
    at_most("description", command.get("description"), 100)
    at_most("options", command.get("options"), 25)
    choices = command.get("choices", [])
    check_choices(choices)
    text = command["name"] + command.get("description", "")
    text += "".join(f"{choice['name']}{choice['value']}" for choice in choices)
    text += "".join(check_command(option) for option in command.get("options", []))
    at_most("command", text, 8000)
    return text


class Window:
    """A rate-limit bucket: so many requests in a period that begins with the first of them."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self.remaining, self.ends = limit, 0.0

    def take(self):
        now = time.monotonic()
        if now >= self.ends:
            self.remaining, self.ends = self.limit, now + self.seconds
        if not self.remaining:
            return False
        self.remaining -= 1
        return True

    @property
    def reset_after(self):
        return round(max(self.ends - time.monotonic(), 0) + 0.001, 3)

    def headers(self, bucket):
        return {
            "X-RateLimit-Bucket": bucket,
            "X-RateLimit-Limit": str(self.limit),
            "X-RateLimit-Remaining": str(self.remaining),
            "X-RateLimit-Reset": f"{time.time() + self.reset_after:.3f}",
            "X-RateLimit-Reset-After": str(self.reset_after),
        }
