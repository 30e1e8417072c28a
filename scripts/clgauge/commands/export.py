"""`clgauge export`: results for a spreadsheet, a data frame or a dashboard."""

from enum import Enum
from typing import Annotated

import typer

from clgauge.options import ResultsArgument
from clgauge.results.reading import read_results


class ExportFormat(str, Enum):
    csv = "csv"
    merged = "merged"


def export(
    results: ResultsArgument,
    format: Annotated[
        ExportFormat,
        typer.Option(case_sensitive=False, help="merged: one Google Benchmark file for a whole run."),
    ] = ExportFormat.csv,
) -> None:
    """Print results as CSV, with a line for each row of each process, or as one file for a dashboard.

    \b
    Examples:
      clgauge export results > results.csv
      clgauge export after --format merged > after.json
    """
    from clgauge.present.export import print_export
    from clgauge.present.merged import print_merged

    (print_merged if format == ExportFormat.merged else print_export)(read_results(*results))
