"""What the tests of `bench --kernel` share."""

from programs import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
SAXPY = f"--kernel={EXAMPLES / 'saxpy.cl'}"
SMALL_SAXPY = [SAXPY, "--global=64", "--arg=float:2", "--arg=float[64]:ramp", "--arg=float[64]:1"]
RIGHT_Y = "--expect=y:ramp:1,2"
LAUNCH = "--benchmark_filter=/launch/"
FILL = "kernel void fill(global int* out) { out[get_global_id(0)] = VALUE; }\n"
FILL_FLAGS = ["--global=8", "--arg=int[8]", LAUNCH]


def only_row(done):
    assert done.returncode == 0, done.stdout + done.stderr
    [row] = done.rows.values()
    assert row["real_time"] > 0
    return row


def refusal(done):
    assert done.returncode == 2, done.stdout + done.stderr
    assert not done.path.exists()
    return done.stderr
