"""One page that needs no other file."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from clgauge import __version__
from clgauge.figures.canvas import render_all
from clgauge.figures.choose import choose_charts
from clgauge.report.findings import findings
from clgauge.report.tables import table
from clgauge.safe_text import printable
from clgauge.study import Study


def render_page(study: Study) -> str:
    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, finalize=_shown, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    charts = choose_charts(study)
    return environment.from_string(template).render(
        version=__version__,
        notes=study.notes,
        findings=sorted(map(findings, study.subjects), key=lambda found: (1, 3, 0).index(found.exit_code)),
        # As images, figures can neither run anything nor clash with the page's ids.
        figures=list(zip(charts, map(_base64, render_all(charts, "svg")), strict=True)),
        tables=list(map(table, study.subjects)),
        style=Markup(style),
        script=Markup(script),
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _shown(value: object) -> object:
    """Escaping leaves control characters and direction overrides, which could disguise a name or command."""
    return printable(value) if type(value) is str else value


def _base64(data: bytes) -> Markup:
    return Markup(base64.b64encode(data).decode())
