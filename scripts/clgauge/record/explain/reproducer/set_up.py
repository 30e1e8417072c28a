"""A captured workload file as the C function that sets its kernel up."""

import json
import math
import re
from pathlib import Path
from typing import Any, NamedTuple

from clgauge.record.explain.reproducer.literals import byte_string, comment, packed, size_of, string

_TYPE = re.compile(r"([a-z]+)(\d*)(?:\[(\d+)\])?")
_IMAGE = re.compile(r"(image\w+)\[([\dx]+),(\w+),(\w+)\]")
_PROGRAM_FROM = {".spv": "from_spirv", ".bin": "from_binary"}
_SIZES_OF_AN_IMAGE = {
    "image1d_array": ("width", "array_size"),
    "image2d_array": ("width", "height", "array_size"),
}
_PACKED_PIXELS = {"unorm_short_": "ushort", "unorm_int_": "uint"}


class _Memory(NamedTuple):
    variable: str
    number_type: str
    size: int  # in bytes
    values: str


class SetUp:
    def __init__(self, workload: Path, *, is_strict: bool) -> None:
        """A strict one takes any difference for a wrong answer, even where the workload allows rounding."""
        self._folder = workload.parent
        self._memories: dict[str, _Memory] = {}  # by name or position
        self.files: set[str] = set()  # that it reads, relative to the workload's folder
        self.readers: set[str] = set()  # the number types of its outputs
        self.lines: list[str] = []
        plan = json.loads(workload.read_bytes())
        self._texts = {str(position): text for position, text in enumerate(plan.get("args", []))}
        self._texts |= dict(memory.split(":", 1) for memory in plan.get("memory", []))
        self._add_code(plan)
        self._add_ranges(plan)
        self._add_arguments(plan)
        self._add_outputs(plan)
        if plan.get("allow") and not is_strict:
            self.lines.append("launch.may_round = 1;")
        self.lines += ['use_program(built(""));', "set_arguments();"]

    def _add_code(self, plan: dict[str, Any]) -> None:
        program_from = _PROGRAM_FROM.get(Path(plan["kernel"]).suffix, "from_source")
        self.lines.append(f"begin_kernel({string(plan['kernel_name'])}, {program_from});")
        paths = [plan["kernel"], *plan.get("link", [])]
        for path, options in zip(
            paths, [plan.get("build_options", ""), *plan.get("link_options", [])], strict=True
        ):
            self.lines.append(f"add_unit({string(path)}, {string(options)});")
        self.files.update(paths)

    def _add_ranges(self, plan: dict[str, Any]) -> None:
        self.lines.append(f"launch.dimensions = {len(plan['global'])};")
        for key in filter(plan.get, ("global", "local", "offset")):
            sizes = ", ".join(map(str, plan[key]))
            self.lines += [f"static const size_t {key}[] = {{{sizes}}};", f"launch.{key} = {key};"]

    def _add_arguments(self, plan: dict[str, Any]) -> None:
        names = plan.get("parameters", [])
        for position, text in enumerate(plan.get("args", [])):
            remark = ", ".join(
                filter(None, [*names[position : position + 1], text.partition(":file:")[0][:60]])
            )
            self.lines.append(comment(f"argument {position}: {remark}"))
            self.lines.append(self._passing(str(position), text))

    def _passing(self, position: str, text: str) -> str:
        head, _, rest = text.partition(":")
        if head == "null":
            return "pass_value(NULL, sizeof(cl_mem));"
        if head == "local":
            return f"pass_value(NULL, {_typed_size(rest)[1]});"
        if head == "sampler":
            normalized, addressing, filtering = rest.upper().split(",")
            is_normalized = "CL_TRUE" if normalized == "NORMALIZED" else "CL_FALSE"
            return f"pass_sampler({is_normalized}, CL_ADDRESS_{addressing}, CL_FILTER_{filtering});"
        if head in ("same", "part", "svm") or "[" in head:
            return f"pass_memory({self._memory(position).variable});"
        number_type, size = _typed_size(head)
        return f"pass_value({self._bytes(rest, number_type, size)}.data, {size});"

    def _memory(self, name: str) -> _Memory:
        """Declared where it is first needed: a part may come before its whole."""
        if name not in self._memories:
            self._memories[name] = self._declared(self._texts[name])
        return self._memories[name]

    def _declared(self, text: str) -> _Memory:
        head, _, rest = text.partition(":")
        if head == "same":
            return self._memory(rest)
        if head == "part":
            owner, offset, length = rest.split(",")
            whole = self._memory(owner)
            number_type, size, values = whole.number_type, int(length), ""
            creation = f"part_of({whole.variable}, {int(offset)}, {size})"
        elif image := _IMAGE.fullmatch(head):
            (number_type, size), values = _image_size(image), rest
            creation = f"new_image({_image_shape(image)}, {self._bytes(values, number_type, size)})"
        else:
            array, _, values = text.removeprefix("svm:").partition(":")
            number_type, size = _typed_size(array)
            function = "new_shared_memory" if head == "svm" else "new_buffer"
            creation = f"{function}({self._bytes(values, number_type, size)})"
        memory = _Memory(f"memory{len(self._memories)}", number_type, size, values)
        self.lines.append(f"Memory* {memory.variable} = keep({creation});")
        return memory

    def _add_outputs(self, plan: dict[str, Any]) -> None:
        for name, _, values in (output.partition(":") for output in plan.get("expect", [])):
            variable, number_type, size, before = self._memory(name)
            self.readers.add(number_type)
            label = string(f"argument {name}" if name.isdecimal() else name)
            expected = f"{variable}->before" if values == before else self._bytes(values, number_type, size)
            self.lines.append(
                f"expect({variable}, {label}, {expected}, {size_of(number_type)}, {number_type}_value);"
            )
        for name in plan.get("varies", []):
            self.lines.append(f"{self._memory(name).variable}->is_output = 1;  // It varies by itself.")

    def _bytes(self, values: str, number_type: str, size: int) -> str:
        """An expression of the type `Bytes`."""
        if values.startswith("file:"):
            self.files.add(path := values.removeprefix("file:"))
            return f"from_file({string(path)})"
        pattern = packed(number_type, values) if values else b"\xff"
        return f"repeated({byte_string(pattern)}, {len(pattern)}, {size})"


def _typed_size(text: str) -> tuple[str, int]:
    """Of such as `float4[16]`: the type of its numbers, and its size in bytes."""
    found = _TYPE.fullmatch(text)
    assert found, text
    return found[1], size_of(found[1]) * int(found[2] or 1) * int(found[3] or 1)


def _image_size(image: re.Match[str]) -> tuple[str, int]:
    _, sizes, order, channel = image.groups()
    pixels = math.prod(map(int, sizes.split("x")))
    for start, number_type in _PACKED_PIXELS.items():
        if channel.startswith(start):
            return number_type, pixels * size_of(number_type)
    integers = {"8": "char", "16": "short", "32": "int"}
    unsigned = "u" if channel.startswith("u") else ""
    bits = channel.partition("_int")[2]
    number_type = unsigned + integers[bits] if bits else channel.partition("_")[0]
    channels = 1 if order in ("intensity", "luminance", "depth") else len(order.removeprefix("s"))
    return number_type, pixels * channels * size_of(number_type)


def _image_shape(image: re.Match[str]) -> str:
    kind, sizes, order, channel = image.groups()
    names = _SIZES_OF_AN_IMAGE.get(kind, ("width", "height", "depth"))
    fields = "".join(f", .image_{name} = {size}" for name, size in zip(names, sizes.split("x"), strict=False))
    # As in CL_sRGBx.
    order = re.sub(r"^S|X$", lambda letter: letter[0].lower(), order.upper())
    return (
        f"(cl_image_desc){{.image_type = CL_MEM_OBJECT_{kind.upper()}{fields}}}, "
        f"(cl_image_format){{CL_{order}, CL_{channel.upper()}}}"
    )
