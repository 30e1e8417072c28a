"""Which rows the short processes of a default run measure."""

import math
import statistics
from collections import Counter

from clgauge.model.summary import summarize
from clgauge.model.table import spreads
from clgauge.record.fitting import fitting
from clgauge.record.runner import Runner
from clgauge.results.names import family

# With five processes a side, a row of a smaller spread than this already shows a change of about 2%.
_QUIET_SPREAD = 0.005
# With a standard error above this, a row may not be shown to be within the gate's tolerance.
_DOUBTFUL_ERROR = 0.04
# Short rows are mostly the driver's own code, and differ most between processes.
_SHORT_NS, _SHORT_ROW_PROCESSES, _LAUNCH_ROW_PROCESSES = 100e3, 12, 20


class Needs:
    """Goes by the full rounds alone: a row that left as soon as it looked quiet would look too quiet."""

    def __init__(self, runner: Runner) -> None:
        self._recorder, self._cost = runner.recorder, runner.cost
        summaries = summarize(self._recorder.processes)
        self._short = [name for name, row in summaries.items() if row.time_ns < _SHORT_NS]
        all_spreads = spreads(self._recorder.processes)
        self._noisy = {name: spread for name, spread in all_spreads.items() if spread > _QUIET_SPREAD}

    def next_rows(self, seconds: float, at_most: float) -> list[str]:
        """For about `seconds`, or longer while all short rows need every process."""
        processes = Counter(row for process in self._recorder.processes for row in process.rows)
        short, noisy = self._recorder.runnable(self._short), self._by_gain(processes)
        doubtful = [row for row in noisy if self._noisy[row] / math.sqrt(processes[row]) > _DOUBTFUL_ERROR]
        urgent = dict.fromkeys(fitting(doubtful, self._cost, seconds / 2, at_most))
        urgent |= dict.fromkeys(row for row in short if processes[row] < _SHORT_ROW_PROCESSES)
        launches = [
            row for row in short if family(row) == "launch" and processes[row] < _LAUNCH_ROW_PROCESSES
        ]
        due = dict.fromkeys([*urgent, *doubtful, *launches, *noisy])
        return fitting(due, self._cost, max(seconds, sum(map(self._cost, urgent))), at_most)

    def _by_gain(self, processes: Counter[str]) -> list[str]:
        """The noisy rows, first those whose noise a second would lower most."""
        # A few processes are too few to show that a row is quieter than most.
        usual_spread = statistics.median(self._noisy.values() or [0])
        return sorted(
            self._recorder.runnable(self._noisy),
            key=lambda row: processes[row] * math.sqrt(self._cost(row)) / max(self._noisy[row], usual_spread),
        )
