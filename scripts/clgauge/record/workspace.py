"""What the recorders of one command share: scratch space, the progress display, and a clean stop."""

import os
import signal
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import typer

from clgauge.errors import InputError
from clgauge.record import slurm
from clgauge.record.bench import Bench, DriverFailure
from clgauge.record.child import STOP_SIGNALS, Refusal
from clgauge.record.display import Display
from clgauge.record.drivers import LOADER_VARIABLES, Driver
from clgauge.record.privacy import recorded_value, without_home
from clgauge.record.recorder import Recorder
from clgauge.record.scratch import folder_for_code, refuse_if_full
from clgauge.record.store import Store
from clgauge.results.reproduce import assignment
from clgauge.units import counted


@dataclass
class Workspace:
    flags: Sequence[str]
    timeout: float
    scratch: Path
    display: Display
    recorders: list[Recorder] = field(default_factory=list)

    def recorder(
        self, store: Store, driver: Driver | None, context: Mapping[str, str], settings: Sequence[str] = ()
    ) -> Recorder:
        """`context` is added to each file, and `settings`, each K=V, to each process's environment."""
        context = {key: without_home(text) for key, text in context.items()}
        context |= {**slurm.node_context(), "clgauge.run": store.run_id}
        flags, environment = slurm.on_assigned_gpu(self.flags)
        for name, _, value in (setting.partition("=") for setting in settings):
            if driver and name in LOADER_VARIABLES:
                raise InputError(f"{name} chooses the driver, so it can be set only for the driver `system`")
            environment[name] = value
            context[f"env.{name}"] = recorded_value(name, value)
        if driver:
            loading = driver.environment({**os.environ, **environment})
            environment |= loading
            context["clgauge.driver"] = without_home(str(driver.path))
            context["clgauge.environment"] = " ".join(
                assignment(name, recorded_value(name, value)) for name, value in loading.items()
            )
        bench = Bench(flags, environment, self.timeout, Path(tempfile.mkdtemp(dir=self.scratch)))
        self.recorders.append(Recorder(bench, driver, store, self.display, context))
        return self.recorders[-1]


@contextmanager
def open_workspace(flags: Sequence[str] | None, timeout: float) -> Iterator[Workspace]:
    """However it ends, `bench` is stopped, the scratch space is gone, and the user knows what was kept."""
    for stop in STOP_SIGNALS:
        if stop.name != "SIGHUP" or signal.getsignal(stop) != signal.SIG_IGN:  # which is what nohup asks for
            signal.signal(stop, signal.default_int_handler)
    display = Display()
    with tempfile.TemporaryDirectory(
        prefix="clgauge-", dir=folder_for_code(), ignore_cleanup_errors=True
    ) as scratch:
        workspace = Workspace(flags or [], timeout, Path(scratch), display)
        try:
            with display.bar:
                yield workspace
        except DriverFailure as failure:
            display.say(f"clgauge: {failure}")
            raise typer.Exit(1) from failure
        except Refusal as refusal:
            for line in str(refusal).splitlines():
                display.say(line.expandtabs())
            raise typer.Exit(2) from refusal
        except OSError:
            refuse_if_full(workspace.scratch)
            raise
        except KeyboardInterrupt:
            display.say("clgauge: interrupted")
            raise typer.Exit(128 + signal.SIGINT) from None
        finally:
            for recorder in workspace.recorders:
                if recorder.processes:
                    display.say(f"{counted(len(recorder.processes), 'process')} in {recorder.store.folder}")
