"""Which of the C library's trials repeats a row."""

import re
from typing import NamedTuple

from clgauge.results.names import axes, clock


class Recipe(NamedTuple):
    trial: str  # a function of kernel_trials.c or call_trials.c
    set_up: str = ""  # for a trial without a kernel
    is_whole: bool = True  # It does all that the row times, and not only its kernels.
    stand_in: str = ""  # the row whose kernel to take, where this one has no source for it

    @property
    def needs_kernel(self) -> bool:
        return not self.set_up

    @property
    def needs_timestamps(self) -> bool:
        return self.trial in ("execution_on_device", "queued_to_start", "copy_buffer", "fill_buffer")


_WORDS = "set_up_transfer({n}, {pinned}, {blocking});"
# By the start of a row's name.
_RECIPES = {
    r"launch/(roundtrip|driver_local_size)/|kernel/[^/]+/launch/": Recipe("launch_and_finish"),
    r"launch/start_to_end/|kernel/[^/]+/execution/": Recipe("execution_on_device"),
    r"launch/wait_event/": Recipe("launch_and_wait_on_event"),
    r"launch/enqueue/": Recipe("enqueue_alone"),
    r"launch/queued_to_start/": Recipe("queued_to_start"),
    r"launch/batch/": Recipe("hundred_launches"),
    r"launch/event_chain/": Recipe("hundred_chained_launches"),
    r"launch/set_arguments/": Recipe("set_arguments_and_launch"),
    r"launch/create_kernel/": Recipe("create_kernel"),
    r"launch/rebuild_source/|kernel/[^/]+/rebuild/": Recipe("build_again_and_launch"),
    r"launch/rebuild_binary/": Recipe("build_from_binary_and_launch", stand_in="launch/rebuild_source/wall"),
    r"launch/create_queue/": Recipe("create_queue", _WORDS),
    r"launch/create_context/": Recipe("create_context", _WORDS),
    r"launch/first_query/": Recipe("first_query", "// There is nothing to set up."),
    r"build/source_cold/|kernel/[^/]+/build/": Recipe("cold_build"),
    r"build/(source_cached|spirv)/": Recipe("build_again"),
    r"build/binary/": Recipe("build_from_binary", stand_in="build/source_cached/wall"),
    r"build/(large_)?first_launch/|kernel/[^/]+/first_launch/": Recipe("cold_build_and_launch"),
    r"build/compile/": Recipe("cold_compile"),
    r"build/link/": Recipe("cold_link"),
    r"transfer/write_(pageable|pinned)(_async)?/": Recipe("write_buffer", _WORDS),
    r"transfer/read_(pageable|pinned)(_async)?/": Recipe("read_buffer", _WORDS),
    r"transfer/enqueue_write/": Recipe("enqueue_write_alone", _WORDS),
    r"transfer/map/": Recipe("map_for_reading", _WORDS),
    r"transfer/unmap/": Recipe("unmap_after_writing", _WORDS),
    r"transfer/copy/": Recipe("copy_buffer", _WORDS),
    r"transfer/fill/": Recipe("fill_buffer", _WORDS),
    r"transfer/create/": Recipe("create_and_fill_buffer", _WORDS),
}
# For a row that has none of its own, by the call that took its extra time.
_BY_CALL = {
    "clBuildProgram": Recipe("build_again", is_whole=False),
    "clCreateKernel": Recipe("create_kernel", is_whole=False),
    "clEnqueueNDRangeKernel": Recipe("enqueue_alone", is_whole=False),
    "clSetKernelArg": Recipe("set_arguments_and_launch", is_whole=False),
}


def recipe_for(row: str, guilty_call: str) -> Recipe:
    """Any other row is repeated by its kernels alone."""
    for pattern, recipe in _RECIPES.items():
        if re.match(pattern, row):
            is_pinned, is_blocking = "pinned" in row or "enqueue_write" in row, "_async" not in row
            set_up = recipe.set_up.format(
                n=int(axes(row).get("n", 1)),
                pinned=f"/*is_pinned=*/{int(is_pinned)}",
                blocking=f"/*is_blocking=*/CL_{str(is_blocking).upper()}",
            )
            return recipe._replace(set_up=set_up)
    trial = "execution_on_device" if clock(row) == "device" else "launch_and_finish"
    return _BY_CALL.get(guilty_call, Recipe(trial, is_whole=False))
