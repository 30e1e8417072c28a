"""People commit result files and send them to strangers, so these hold no home folder and no secret."""

import os
import re

from clgauge.results.reproduce import inherited_tail

_HOME_VARIABLE = "USERPROFILE" if os.name == "nt" else "HOME"
_LOGIN_IN_URL = re.compile(r"://[^/\s]*@")
# A colour key is a filter for video.
_SECRET_NAME = re.compile(
    r"TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL"
    r"|((?<![A-Z0-9])(AUTH|PASS|COOKIE)|(?<!COLOR)(?<!CHROMA)KEY)(?![A-Z0-9])",
    re.IGNORECASE,
)
_SECRET_GIVEN = re.compile(
    rf"""(?<![\w-]) (?=[\w-]*?(?:{_SECRET_NAME.pattern}))
    (?P<dashes>--?)? (?P<name>\w[\w-]*)
    (?P<sign> = | (?(dashes) [ ]+(?!-) | =) )  # an option's value may follow a space
    (?!\d(?!\S))                               # one digit is no secret, as in -pass 2
    ( '[^']*' | "[^"]*" | [^\s;&|'"] )+""",
    re.IGNORECASE | re.VERBOSE,
)


def without_home(text: str) -> str:
    home = os.environ.get(_HOME_VARIABLE, "")
    # A path that began as a relative one has the home's links resolved.
    folders = [folder.rstrip(os.sep) for folder in (os.path.realpath(home), home) if home]
    for spelling in filter(None, (*folders, *(folder.replace(os.sep, "/") for folder in folders))):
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


def without_secrets(text: str) -> str:
    """Without logins in addresses, and without the values of variables and options that look secret."""

    def hidden(given: re.Match[str]) -> str:
        return f"{given['dashes'] or ''}{given['name']}{given['sign']}${given['name'].replace('-', '_')}"

    return without_home(_SECRET_GIVEN.sub(hidden, _LOGIN_IN_URL.sub("://$LOGIN@", text)))
