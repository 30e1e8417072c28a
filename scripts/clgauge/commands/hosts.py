"""`clgauge hosts`: each machine against its siblings."""

import typer

from clgauge import options
from clgauge.results.reading import read_results


def hosts(
    results: options.ResultsArgument,
    format: options.FormatOption = options.Format.text,
    threshold: options.ThresholdOption = options.DEFAULT_THRESHOLD_PERCENT,
    everything: options.AllOption = False,
) -> None:
    """Name the machines that are slower than their siblings. Exits 1 if any is, and 3 if it cannot tell.

    Siblings have the same model of device and the same driver.

    \b
    Examples:
      clgauge hosts /shared/results
    """
    from clgauge.model.hosts import compare_hosts
    from clgauge.present.hosts import print_hosts

    fleets = compare_hosts(read_results(*results, fields=False), threshold=threshold / 100)
    print_hosts(fleets, format, everything=everything)
    exit_codes = {host.exit_code for fleet in fleets for host in fleet.hosts}
    raise typer.Exit(1 if 1 in exit_codes else max(exit_codes))
