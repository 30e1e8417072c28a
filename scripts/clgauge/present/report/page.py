"""One page that needs no other file."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from clgauge import __version__
from clgauge.lists import grouped
from clgauge.model.verdicts import WORST_EXIT_FIRST
from clgauge.present.figures.canvas import CHANGES, render_all
from clgauge.present.figures.choose import choose_charts
from clgauge.present.report.findings import findings
from clgauge.present.report.headlines import headlines
from clgauge.present.report.tables import table
from clgauge.present.study import Study
from clgauge.results.setups import Setup
from clgauge.safe_text import printable

MOST_FIGURES = 64


def render_page(study: Study) -> str:
    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, finalize=_shown, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    charts = choose_charts(study)
    # Of too many figures, the changes are the ones to keep.
    kept = set(map(id, sorted(charts, key=lambda chart: not chart.section.endswith(CHANGES))[:MOST_FIGURES]))
    shown = [chart for chart in charts if id(chart) in kept]
    # As images, figures can neither run anything nor clash with the page's ids.
    figures = zip(shown, map(_base64, render_all(shown, "svg")), strict=True)
    return environment.from_string(template).render(
        version=__version__,
        notes=study.notes,
        findings=sorted(
            map(findings, study.subjects), key=lambda found: WORST_EXIT_FIRST.index(found.exit_code)
        ),
        summaries=[
            found for each in study.subjects if isinstance(each, Setup) and (found := headlines(each))
        ],
        sections=grouped(figures, lambda figure: figure[0].section),
        figures_left_out=len(charts) - len(shown),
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
