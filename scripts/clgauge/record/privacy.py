"""People commit result files and send them to strangers, so these hold no home folder and no secret."""

import os
import re

from clgauge.results.reproduce import inherited_tail

_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)(AUTH|PASS|COOKIE|\w*KEY)(_|$)", re.IGNORECASE)
_LOGIN_IN_URL = re.compile(r"://[^/\s]*@")


def without_home(text: str) -> str:
    home = os.environ.get("HOME", "").rstrip("/")
    return re.sub(rf"{re.escape(home)}(?![\w.-])", "$HOME", text) if home else text


def recorded_value(name: str, value: str) -> str:
    """What is private becomes a reference to the variable, which a reproduce command's shell fills in."""
    if _SECRET_NAME.search(name) or _LOGIN_IN_URL.search(value):
        return f"${name}"
    inherited = os.environ.get(name)
    if inherited and value.endswith(os.pathsep + inherited):
        return without_home(value.removesuffix(os.pathsep + inherited)) + inherited_tail(name)
    return without_home(value)
