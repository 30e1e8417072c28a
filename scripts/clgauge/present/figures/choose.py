"""The figures for a study, each under a file name of its own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from clgauge.lists import grouped
from clgauge.model.comparison import Comparison
from clgauge.model.history import DeviceHistory
from clgauge.present.figures.bars import bar_charts
from clgauge.present.figures.canvas import CHANGES, COLOURS, Chart
from clgauge.present.figures.measures import Device, Source
from clgauge.present.figures.ratios import ratio_charts
from clgauge.present.figures.series import find_series, in_order
from clgauge.present.figures.sweeps import sweep_charts
from clgauge.present.figures.timelines import timeline_charts
from clgauge.present.study import MOST_DRIVERS, Study, Subject, setups_of, title_of
from clgauge.results.setups import Setup, machine
from clgauge.safe_text import file_name
from clgauge.units import counted


def choose_charts(study: Study) -> list[Chart]:
    """For each device, the changes first and then each family."""
    charts: list[Chart] = []
    devices = grouped(study.subjects, lambda subject: setups_of(subject)[-1].device)
    for device, subjects in devices.items():
        own = [chart for subject in subjects for chart in _change_charts(subject, len(subjects) > 1)]
        own += _measurement_charts(_device(subjects))
        charts += sorted(own, key=lambda chart: (chart.section != CHANGES, chart.section))
        for chart in own if len(devices) > 1 else ():
            chart.name, chart.section = f"{file_name(device)[:30]} {chart.name}", f"{device}: {chart.section}"
    _make_names_unique(charts)
    return charts


def _change_charts(subject: Subject, among_platforms: bool) -> Iterator[Chart]:
    charts: Sequence[Chart] = ()
    if isinstance(subject, Comparison):
        charts = list(ratio_charts(subject, title_of(subject)))
    elif isinstance(subject, DeviceHistory):
        charts = list(timeline_charts(subject, title_of(subject)))
    for chart in charts:
        chart.name = f"{chart.name} {setups_of(subject)[-1].platform}" if among_platforms else chart.name
        yield chart


def _measurement_charts(device: Device) -> list[Chart]:
    names = list(dict.fromkeys(name for source in device.sources for name in source.rows))
    all_series = find_series(names, most_variants=len(COLOURS))
    alone = set(names).difference(*(series.points for series in all_series))
    # A sweep that was skipped at every point would be a pair of empty axes.
    ran = {name for source in device.sources for name, row in source.rows.items() if row.status != "skipped"}
    sweeps = [series for series in all_series if ran.intersection(series.points)]
    return [*sweep_charts(device, sweeps), *bar_charts(device, in_order(alone))]


def _device(subjects: list[Subject]) -> Device:
    """With the newest drivers of each platform."""
    first = subjects[0]
    if len(subjects) == 1 and isinstance(first, Comparison):
        sides = {"old": first.old, "new": first.new}
        sources = [
            _source(side, setup, first.old.device != first.new.device) for side, setup in sides.items()
        ]
        return Device(title_of(first), sources)
    setups = _newest([setups_of(subject) for subject in subjects])
    labels = [
        f"{setup.platform * (len(subjects) > 1)} {setup.label or 'unknown driver'}".strip()
        for setup in setups
    ]
    sources = [Source(label, setup.processes) for label, setup in zip(labels, setups, strict=True)]
    total = sum(len(setups_of(subject)) for subject in subjects)
    if total == 1:
        return Device(_run_caption(setups[0]), sources)
    drivers = (
        counted(total, "driver") if total == len(setups) else f"the newest {len(setups)} of {total} drivers"
    )
    return Device(", ".join(filter(None, [setups[0].device, drivers])), sources)


def _newest(platforms: list[list[Setup]]) -> list[Setup]:
    """As many of each platform's drivers as one figure has room for."""
    for share in range(MOST_DRIVERS, 0, -1):
        kept = [setup for setups in platforms for setup in setups[-share:]]
        if len(kept) <= MOST_DRIVERS:
            break
    return kept[-MOST_DRIVERS:]


def _source(side: str, setup: Setup, name_device: bool) -> Source:
    name = setup.title if name_device else setup.label
    return Source(f"{side}: {name}" if name else side, setup.processes)


def _run_caption(setup: Setup) -> str:
    hosts = {machine(process).host for process in setup.processes}
    where = f" on {len(hosts)} hosts" if len(hosts) > 1 else ""
    return f"{title_of(setup)}, {counted(len(setup.processes), 'process')}{where}"


def _make_names_unique(charts: list[Chart]) -> None:
    """Lower case, because some file systems ignore case. No cleaned name ends like a number added here."""
    uses: Counter[str] = Counter()
    for chart in charts:
        name = file_name(chart.name.replace(".", "-")).lower()
        uses[name] += 1
        chart.name = name if uses[name] == 1 else f"{name}.{uses[name]}"
