"""People commit result files and send them to strangers, so these hold no home folder and no secret."""

import os
import re

from clgauge.results.reproduce import inherited_tail

_HOME_VARIABLE = "USERPROFILE" if os.name == "nt" else "HOME"
_SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)(AUTH|PASS|COOKIE|\w*KEY)(_|$)", re.IGNORECASE)
_LOGIN_IN_URL = re.compile(r"://[^/\s]*@")
# NAME=value, --name=value or --name value
_VALUE_GIVEN = re.compile(
    r"""(?<![\w-])(?P<name>(?P<option>--)?\w[\w-]*)(?P<sign>=|(?(option) +(?!-)|=))"""
    r"""('[^']*'|"[^"]*"|[^\s;&|'"])+"""
)


def without_home(text: str) -> str:
    home = os.environ.get(_HOME_VARIABLE, "").rstrip(os.sep)
    for spelling in filter(None, {home, home.replace(os.sep, "/")}):
        text = re.sub(rf"{re.escape(spelling)}(?![\w.-])", "$HOME", text)
    return text


def recorded_value(name: str, value: str) -> str:
    """What is private becomes a reference to the variable, which a reproduce command's shell fills in."""
    if _SECRET_NAME.search(name) or _LOGIN_IN_URL.search(value):
        return f"${name}"
    inherited = os.environ.get(name)
    if inherited and value.endswith(os.pathsep + inherited):
        return without_home(value.removesuffix(os.pathsep + inherited)) + inherited_tail(name)
    return without_home(value)


def recorded_command(text: str) -> str:
    """Without logins in addresses, and without the values of variables and options that look secret."""

    def hidden(option: re.Match[str]) -> str:
        name = option["name"].lstrip("-").replace("-", "_")
        return f"{option['name']}{option['sign']}${name}" if _SECRET_NAME.search(name) else option[0]

    return without_home(_VALUE_GIVEN.sub(hidden, _LOGIN_IN_URL.sub("://$LOGIN@", text)))
