"""`clgauge history`: many drivers in order."""

from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AllOption,
    Format,
    FormatOption,
    ResultsArgument,
    ThresholdOption,
)
from clgauge.results.reading import read_results


def history(
    results: ResultsArgument,
    format: FormatOption = Format.text,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    everything: AllOption = False,
) -> None:
    """Name, for each device, the driver at which each row got worse or recovered.

    \b
    Examples:
      clgauge history results
      clgauge history results --threshold 10 --format json
    """
    from clgauge.model import history as analysis
    from clgauge.present.history import print_history

    histories = analysis.history(read_results(*results, fields=False), threshold=threshold / 100)
    print_history(histories, format, everything=everything)
