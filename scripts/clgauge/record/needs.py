"""Which rows the short processes of a default run measure."""

import math
import statistics
from collections import Counter

from clgauge.model.table import spreads
from clgauge.record.fitting import fitting
from clgauge.record.runner import Runner
from clgauge.results.names import family, is_control
from clgauge.results.summary import summarize

# With five processes a side, a row of a smaller spread than this already shows a change of about 2%.
_QUIET_SPREAD = 0.005
# With a standard error above this, a row may not be shown to be within the gate's tolerance.
_DOUBTFUL_ERROR = 0.035
_FEW_PROCESSES, _UNDERSTATED_BY = 8, 1.3  # So few often miss a slow mode.
# Short rows are mostly the driver's own code, and differ most between processes.
_SHORT_NS, _SHORT_ROW_PROCESSES, _LAUNCH_ROW_PROCESSES = 100e3, 12, 20


class Needs:
    def __init__(self, runner: Runner) -> None:
        self._recorder, self._cost = runner.recorder, runner.cost
        summaries = summarize(self._recorder.processes)
        self._short = [name for name, row in summaries.items() if row.time_ns < _SHORT_NS]
        # The largest spread that each has shown. If a row left once it looked quiet, it would look too quiet.
        self._noisy: dict[str, float] = {}

    def next_rows(self, seconds: float, at_most: float) -> list[str]:
        """For about `seconds`, or longer while the doubtful rows and all short ones need every process."""
        for row, spread in spreads(self._recorder.processes).items():
            if spread > self._noisy.get(row, _QUIET_SPREAD):
                self._noisy[row] = spread
        processes = Counter(row for process in self._recorder.processes for row in process.rows)
        short, noisy = self._recorder.runnable(self._short), self._by_gain(processes)
        doubtful = [row for row in noisy if self._is_doubtful(row, processes[row])]
        launches = [
            row for row in short if family(row) == "launch" and processes[row] < _LAUNCH_ROW_PROCESSES
        ]
        urgent = dict.fromkeys(fitting(doubtful, self._cost, seconds, at_most))
        urgent |= dict.fromkeys(row for row in short if processes[row] < _SHORT_ROW_PROCESSES)
        due = dict.fromkeys([*urgent, *doubtful, *launches, *noisy])
        return fitting(due, self._cost, max(seconds, sum(map(self._cost, urgent))), at_most)

    def _is_doubtful(self, row: str, processes: int) -> bool:
        spread = self._noisy[row] * (_UNDERSTATED_BY if processes < _FEW_PROCESSES else 1)
        return spread / math.sqrt(processes) > _DOUBTFUL_ERROR and not is_control(row)

    def _by_gain(self, processes: Counter[str]) -> list[str]:
        """The noisy rows, first those whose noise a second would lower most."""
        # A few processes are too few to show that a row is quieter than most.
        usual_spread = statistics.median(self._noisy.values() or [0])
        return sorted(
            self._recorder.runnable(self._noisy),
            key=lambda row: processes[row] * math.sqrt(self._cost(row)) / max(self._noisy[row], usual_spread),
        )
