"""`clgauge hosts`: each machine against its siblings."""

import typer

from clgauge.model.gate import Gate
from clgauge.options import (
    DEFAULT_THRESHOLD_PERCENT,
    AllOption,
    FilterOption,
    FormatOption,
    PolicyOption,
    ResultsArgument,
    ThresholdOption,
    ToleranceOption,
)
from clgauge.present.formats import Format
from clgauge.results.process import row_names
from clgauge.results.reading import read_results


def hosts(
    results: ResultsArgument,
    format: FormatOption = Format.text,
    threshold: ThresholdOption = DEFAULT_THRESHOLD_PERCENT,
    tolerance: ToleranceOption = None,
    only: FilterOption = None,
    policy: PolicyOption = None,
    everything: AllOption = False,
) -> None:
    """Name the machines that are slower than their siblings. Exits 1 if any is, and 3 if it cannot tell.

    Siblings have the same model of device and the same driver.

    \b
    Examples:
      clgauge hosts /shared/results
    """
    from clgauge.model.hosts import compare_hosts
    from clgauge.model.verdicts import worst_exit_code
    from clgauge.present.hosts import print_hosts
    from clgauge.present.notes import policy_notes

    processes, gate = read_results(*results, fields=False), Gate(threshold, tolerance, only, policy)
    fleets, notes = compare_hosts(processes, gate), list(policy_notes(gate.idle_rules(row_names(processes))))
    print_hosts(fleets, notes, format, everything=everything)
    raise typer.Exit(worst_exit_code(*(host.exit_code for fleet in fleets for host in fleet.hosts)))
