"""Making users' text safe to show."""


def printable(text: str) -> str:
    """Return `text` on one line, with nothing that a terminal would obey or XML forbid."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)
