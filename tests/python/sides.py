"""Rows and contexts that the tests of `compare` share."""

ROW, CONTROL, KERNEL = "count/tuned/wall/n:1024", "count/host/wall/n:1024", "kernel/blur/execute/device"
OTHERS = {f"memory/copy/device/n:{n}": 1e6 * n for n in range(1, 30)}


def context(**keys):
    return {"context": {key.replace("__", "."): value for key, value in keys.items()}}


def scaled(rows, factor):
    return {name: time * factor for name, time in rows.items()}
