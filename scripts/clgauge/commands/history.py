"""`clgauge history`: many drivers in order."""

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AllOption,
    FilterOption,
    FormatOption,
    PolicyOption,
    ResultsArgument,
    ThresholdOption,
)
from clgauge.present.formats import Format
from clgauge.results.process import row_names
from clgauge.results.reading import read_results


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
    from clgauge.present.history import print_history
    from clgauge.present.notes import policy_notes

    processes, gate = read_results(*results, fields=False), Gate(threshold, only=only, policy=policy)
    histories = analysis.history(processes, gate)
    names = [*row_names(processes), *(change.name for device in histories for change in device.changes)]
    notes = list(policy_notes(gate.idle_rules(names)))
    print_history(histories, notes, format, everything=everything)
