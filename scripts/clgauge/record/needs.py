"""Which rows the short processes of a default run measure."""

import math
from collections import Counter

from clgauge.model.table import Kind, raw_table, spreads
from clgauge.record.fitting import fitting
from clgauge.record.runner import Runner
from clgauge.results.names import is_control

# With five processes a side, a kernel of a smaller spread than this already shows a change of about 2%.
_QUIET_SPREAD = 0.005
# With a standard error above this, a row may not be shown to be within the gate's tolerance.
_DOUBTFUL_ERROR = 0.035
_FEW_PROCESSES, _UNDERSTATED_BY = 8, 1.3  # So few often miss a slow mode.


class Needs:
    def __init__(self, runner: Runner) -> None:
        self._recorder, self._cost = runner.recorder, runner.cost
        table = raw_table(self._recorder.processes)
        self._kernels = {row for row, column in table.columns.items() if table.kinds[column] == Kind.KERNEL}
        # The largest spread that each has shown. If a row left once it looked quiet, it would look too quiet.
        self._spreads: dict[str, float] = {}

    def next_rows(self, seconds: float, at_most: float) -> list[str]:
        """For about `seconds`. If the doubtful rows need more than that, they take turns."""
        for row, spread in spreads(self._recorder.processes).items():
            if spread > self._spreads.get(row, _QUIET_SPREAD if row in self._kernels else 0):
                self._spreads[row] = spread
        processes = Counter(row for process in self._recorder.processes for row in process.rows)
        rows = self._by_gain(processes)
        rows.sort(key=lambda row: not self._is_doubtful(row, processes[row]))
        return fitting(rows, self._cost, seconds, at_most)

    def _is_doubtful(self, row: str, processes: int) -> bool:
        spread = self._spreads[row] * (_UNDERSTATED_BY if processes < _FEW_PROCESSES else 1)
        return spread / math.sqrt(processes) > _DOUBTFUL_ERROR and not is_control(row)

    def _by_gain(self, processes: Counter[str]) -> list[str]:
        """First the rows whose interval a second would narrow most.

        One more process narrows it by a share that falls with the square of the processes so far.
        """
        rows = self._recorder.runnable(self._spreads)
        return sorted(rows, key=lambda row: processes[row] ** 2 * self._cost(row))
