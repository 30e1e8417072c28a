"""The ways in which a result can be printed."""

from enum import Enum


class Format(str, Enum):
    text = "text"
    json = "json"
    markdown = "markdown"
    csv = "csv"
    junit = "junit"


class ProseFormat(str, Enum):
    """For a result that is no table."""

    text = "text"
    json = "json"
    markdown = "markdown"

    @property
    def general(self) -> Format:
        return Format(self.value)
