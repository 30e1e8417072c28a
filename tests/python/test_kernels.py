"""The kernels of both shapes under Oclgrind, which sees races and bad accesses that give right answers by luck."""

import pytest
from programs import BENCH, REPOSITORY, execute

# Left out: rows that run no kernel of ours, or whose size does not follow --sizes.
ROWS = "-/(boost|host)|^build/|^launch/.*_query|latency/device/bytes:[0-9]{6}"


@pytest.mark.parametrize("shape", ["gpu", "cpu"])
def test_no_kernel_has_a_race_or_a_bad_access(shape, tmp_path):
    log = tmp_path / "oclgrind.log"
    done = execute(
        *["oclgrind", "--data-races", "--check-api", "--compute-units", 2, "--log", log],
        *[BENCH, f"--shape={shape}", "--sizes=4099", "--benchmark_dry_run", f"--benchmark_filter={ROWS}"],
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Oclgrind" in done.stdout
    assert log.read_text() == ""


def test_the_catalogue_is_current():
    assert (REPOSITORY / "docs/catalogue.md").read_text() == execute(BENCH, "--catalogue").stdout
