"""Picking from the C files those definitions that a program uses."""

import re
from importlib.resources import files

# Each uses only those before it.
_FILES = ("basics.c", "memory.c", "kernel.c", "kernel_trials.c", "call_trials.c")
_DEFINED = re.compile(r"^#define (\w+)|^\} (\w+);|^static [^(={;]*?(\w+)[(;]", re.MULTILINE)
_COMMENT_OR_TEXT = re.compile(r'//.*|"(?:\\.|[^"\\])*"')
_NAME = re.compile(r"(?<![\w.])(?<!->)\w+")  # and not a member's


def definitions_for(program: str) -> list[str]:
    """In an order that compiles."""
    needed, chosen = _names_in(program), []
    for definition in reversed(_definitions()):
        match = _DEFINED.search(definition)
        if match and match[match.lastindex or 0] in needed:
            chosen.append(definition)
            needed |= _names_in(definition)
    return chosen[::-1]


def _definitions() -> list[str]:
    """Blank lines part them."""
    texts = (files(__package__).joinpath(name).read_text("utf-8") for name in _FILES)
    return [block for text in texts for block in text.strip().split("\n\n")]


def _names_in(code: str) -> set[str]:
    return set(_NAME.findall(_COMMENT_OR_TEXT.sub("", code)))
