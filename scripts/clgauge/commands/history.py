"""`clgauge history`: many drivers in order."""

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AllOption,
    FilterOption,
    Format,
    FormatOption,
    PolicyOption,
    ResultsArgument,
    ThresholdOption,
)
from clgauge.results.reading import read_results, row_names


def history(
    results: ResultsArgument,
    format: FormatOption = Format.text,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    only: FilterOption = None,
    policy: PolicyOption = None,
    everything: AllOption = False,
) -> None:
    """Name, for each device, the driver at which each row got worse or recovered.

    \b
    Examples:
      clgauge history results
      clgauge history results --threshold 10 --format json
    """
    from clgauge.model import history as analysis
    from clgauge.present.explanations import policy_notes
    from clgauge.present.history import print_history

    processes, gate = read_results(*results, fields=False), Gate(threshold / 100, only=only, policy=policy)
    histories = analysis.history(processes, gate)
    names = [*row_names(processes), *(change.name for device in histories for change in device.changes)]
    notes = list(policy_notes(gate.idle_rules(names)))
    print_history(histories, notes, format, everything=everything)
