"""The text of `repro.c`."""

import re
import textwrap
from collections.abc import Mapping

from clgauge.record.explain.reproducer.library import definitions_for
from clgauge.record.explain.reproducer.literals import comment, string
from clgauge.record.explain.reproducer.recipes import Recipe
from clgauge.record.explain.reproducer.set_up import SetUp

_HEAD = """\
//
// Build it, and run it in this folder on each driver. README.md has what it printed there.
//   cc repro.c -lOpenCL && ./a.out [DEVICE NUMBER]
// It exits 1 after a wrong answer or a failed call. Start reading at main(), at the end.
#define CL_TARGET_OPENCL_VERSION {version}
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>"""
_AFTER_OPENCL_1_2 = re.compile(r"clSVMAlloc|clCreateProgramWithIL|CL_(sRGB|sBGRA|ABGR|DEPTH|\w+101010_2)")


def title_of(recipe: Recipe, kernel_label: str = "") -> str:
    """What the program prints before a time."""
    return ", ".join(filter(None, [kernel_label, recipe.trial.replace("_", " ")]))


def program_text(row: str, devices: tuple[str, str], recipe: Recipe, kernels: Mapping[str, SetUp]) -> str:
    """`kernels` are by their labels."""
    types = sorted({number_type for set_up in kernels.values() for number_type in set_up.readers})
    functions = [f"READER({number_type})" for number_type in types if number_type != "half"]
    steps = [
        "setvbuf(stdout, NULL, _IONBF, 0);  // in case the driver crashes",
        f"choose_device(argc > 1 ? argv[1] : NULL, {', '.join(map(string, devices))});",
        f"open_queue({'CL_QUEUE_PROFILING_ENABLE' if recipe.needs_timestamps else 0});",
    ]
    for number, (label, set_up) in enumerate(kernels.items(), 1):
        functions.append(_function(f"static void set_up_kernel{number}(void)", set_up.lines))
        title = string(title_of(recipe, label))
        steps += [f"set_up_kernel{number}();", f"measure({title}, {recipe.trial}, has_right_outputs);"]
    if recipe.trial == "first_query":
        steps.append(f"report_first_query({string(title_of(recipe))});")
    elif not recipe.needs_kernel:
        steps += [recipe.set_up, f"measure({string(title_of(recipe))}, {recipe.trial}, has_right_words);"]
    functions.append(_function("int main(int argc, char** argv)", [*steps, "return exit_code;"]))

    body = "\n\n".join([*definitions_for("\n".join(functions)), *functions])
    head = _HEAD.format(version=210 if _AFTER_OPENCL_1_2.search(body) else 120)
    return f"{comment(f'A reproducer for {row}, written by clgauge.')}\n{head}\n\n{body}\n"


def _function(signature: str, lines: list[str]) -> str:
    body = textwrap.indent("\n".join(lines), "  ")
    return f"{signature} {{\n{body}\n}}"
