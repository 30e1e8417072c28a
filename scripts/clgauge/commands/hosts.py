"""`clgauge hosts`: each machine against its siblings."""

import typer

from clgauge import options
from clgauge.model.gate import Gate
from clgauge.results.reading import read_results, row_names


def hosts(
    results: options.ResultsArgument,
    format: options.FormatOption = options.Format.text,
    threshold: options.ThresholdOption = options.DEFAULT_THRESHOLD_PERCENT,
    tolerance: options.ToleranceOption = None,
    only: options.FilterOption = None,
    policy: options.PolicyOption = None,
    everything: options.AllOption = False,
) -> None:
    """Name the machines that are slower than their siblings. Exits 1 if any is, and 3 if it cannot tell.

    Siblings have the same model of device and the same driver.

    \b
    Examples:
      clgauge hosts /shared/results
    """
    from clgauge.model.hosts import compare_hosts
    from clgauge.model.verdicts import worst_exit_code
    from clgauge.present.explanations import policy_notes
    from clgauge.present.hosts import print_hosts

    processes, gate = read_results(*results, fields=False), Gate(threshold / 100, tolerance, only, policy)
    fleets, notes = compare_hosts(processes, gate), list(policy_notes(gate.idle_rules(row_names(processes))))
    print_hosts(fleets, notes, format, everything=everything)
    raise typer.Exit(worst_exit_code(*(host.exit_code for fleet in fleets for host in fleet.hosts)))
