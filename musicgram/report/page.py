"""The frame of every page. Its policy lets only our script run, and nothing load."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files

from musicgram.rendering.text import printable


def asset(name: str) -> str:
    """Return one of the source files beside this module."""
    return files(__package__).joinpath(name).read_text("utf-8")


def player_script() -> str:
    """Return the JavaScript class ``Player``, which sounds one chord after another."""
    return asset("player.js")


def page_data(data: object) -> str:
    """Return JSON that is safe inside a ``<script type="application/json">``."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def page(title: str, body: str, script: str) -> bytes:
    """Return a whole document, with the style and a `script` inside it."""
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; "
        f"script-src 'sha256-{digest}'"
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(printable(title))}</title>
<link rel="icon" href="data:,">
<style>
{asset("style.css")}</style>
</head>
<body>
{body}
<script>{script}</script>
</body>
</html>
""".encode()
