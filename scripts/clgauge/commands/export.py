"""`clgauge export`: results for a spreadsheet or a data frame."""

from clgauge.options import ResultsArgument
from clgauge.results.reading import read_results


def export(results: ResultsArgument) -> None:
    """Print results as CSV, with a line for each row of each process.

    \b
    Examples:
      clgauge export results > results.csv
    """
    from clgauge.present.export import print_export

    print_export(read_results(*results))
