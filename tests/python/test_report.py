"""`clgauge report`, as headless Chromium shows it."""

import json
import os
import shlex
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from clgauge.model.gate import Gate
from clgauge.present.report import page as page_module
from clgauge.present.study import read_study
from programs import BUILD, execute, faulty, needs
from synthetic import entry, failed, skipped, write_run
from synthetic_suite import by_name, computing, count, moving, write_drivers

pytestmark = needs("chromedriver")

OLD = {
    "launch/enqueue/wall": 900,
    "launch/roundtrip/wall": entry("launch/roundtrip/wall", 12e3, description="An empty launch."),
    "launch/svm/wall": 20e3,
    "build/binary/wall": 2e6,
    "count/tuned/wall/n:64": 1100,
    "count/tuned/wall/n:1024": 3e9,
}
NEW = OLD | by_name(entry("launch/roundtrip/wall", 36e3), failed("launch/svm/wall", "CL_OUT_OF_RESOURCES"))


class Page:
    def __init__(self, browser, path):
        self.browser = browser
        for log in ("browser", "performance"):
            browser.get_log(log)  # reading empties it
        browser.get(path.as_uri())

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression="e.innerText"):
        """The expression's value for each element `e` that is on show."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
        return self.browser.execute_script(f"return {shown}.map(e => {expression})", selector)

    def column(self, title):
        return self.each(f".rows td:nth-child({self.each('.rows th').index(title) + 1})")

    def sort_by(self, title):
        self.find(f".rows th:nth-child({self.each('.rows th').index(title) + 1}) button").click()

    def requests(self):
        events = (json.loads(line["message"])["message"] for line in self.browser.get_log("performance"))
        urls = {
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        }
        return {url for url in urls if not url.startswith("data:")}


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # Chromium's sandbox refuses to run as root, as tests in a container do.
    for flag in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(
        options, webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    ) as chromium:
        chromium.set_window_size(1400, 900)
        yield chromium


def write_report(folder, *results):
    path = folder / "report.html"
    path.write_text(page_module.render_page(read_study(results, Gate(), False)), "utf-8")
    return path


@pytest.fixture
def report(browser, tmp_path):
    return lambda *results: Page(browser, write_report(tmp_path, *results))


@pytest.fixture(scope="module")
def regression_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regression")
    old = write_run(folder / "old", OLD, context={"os.kernel": "6.1"})
    return write_report(
        folder, old, write_run(folder / "new", NEW, version="2.0", context={"os.kernel": "6.8"})
    )


@pytest.fixture
def regression(browser, regression_file):
    return Page(browser, regression_file)


def test_verdict_then_what_got_worse_then_the_machine_then_figures_and_table(regression):
    assert regression.each("section", "e.id") == ["verdict", "worse", "machine", "figures", "rows"]
    assert regression.find("#verdict h2").text.startswith("Regression")
    assert "Acme G1, driver 1.0 → 2.0" in regression.find("#verdict").text
    assert regression.each("#worse .verdict") == ["broken", "slower"]
    broken, slower = regression.each("#worse li")
    assert "CL_OUT_OF_RESOURCES" in broken
    assert all(part in slower for part in ("3.0x", "An empty launch.", "'^launch/roundtrip/wall$'"))
    assert regression.each("#machine td") == ["OS kernel", "6.1", "6.8"]


def test_it_needs_nothing_but_itself(regression, regression_file):
    widths = regression.each("figure img", "e.naturalWidth")
    assert len(widths) == 4
    assert all(widths)
    assert regression.requests() == {regression_file.as_uri()}
    assert regression.browser.get_log("browser") == []
    assert all(regression.each("a", "!!document.getElementById(e.hash.slice(1))"))


def test_times_sort_by_value_and_empty_cells_stay_last(regression):
    ascending = ["launch/enqueue/wall", "count/tuned/wall/n:64", "launch/roundtrip/wall", "build/binary/wall"]
    ascending.append("count/tuned/wall/n:1024")
    regression.sort_by("New")
    assert regression.column("Row") == [*ascending, "launch/svm/wall"]
    regression.sort_by("New")
    assert regression.column("Row") == [*reversed(ascending), "launch/svm/wall"]


def test_names_sort_by_their_numbers(regression):
    regression.sort_by("Row")
    assert regression.column("Row")[:3] == [
        "build/binary/wall",
        "count/tuned/wall/n:64",
        "count/tuned/wall/n:1024",
    ]


def test_words_and_verdict_filter_together(regression):
    regression.find("#words").send_keys("WALL launch/")
    assert sorted(regression.column("Row")) == sorted(name for name in OLD if name.startswith("launch"))
    Select(regression.find("#state")).select_by_visible_text("slower")
    assert regression.column("Row") == ["launch/roundtrip/wall"]
    assert regression.find("#shown").text == "1 of 6 rows"
    regression.find("#words").send_keys(" (")
    assert regression.column("Row") == []


@pytest.mark.parametrize("width", [360, 800])
def test_a_narrow_page_does_not_scroll_sideways(regression, width):
    metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    regression.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        assert regression.each("html", "[innerWidth, e.scrollWidth - e.clientWidth]") == [[width, 0]]
        assert max(regression.each("img, pre", "e.getBoundingClientRect().right")) <= width
    finally:
        regression.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_one_run_shows_failures_skips_and_cached_rates(report, tmp_path):
    rows = by_name(
        failed("a/bad/wall"),
        skipped("a/fp64/wall"),
        moving("a/large/wall", 2**30, share_of_peak=0.97),
        moving("a/small/wall", 2**10),
    )
    page = report(write_run(tmp_path / "run", rows))
    assert page.find("#verdict h2").text == "1 of 4 rows failed; 1 skipped."
    assert page.column("Verdict") == ["failed", "skipped", "ok", "ok"]
    assert page.column("Time")[:2] == ["", ""]
    assert page.column("Of peak") == ["", "", "97%", ""]
    assert page.column("Notes") == ["wrong answer", "no fp64", "", "warm: may fit in cache"]


def test_one_good_run_opens_with_its_headline_figures_and_has_no_empty_section(report, tmp_path):
    def mark(place, label):
        return {"headline": {"section": "Speed", "label": label, "place": place}}

    rows = by_name(
        computing("a/latency/device", 1e9 / 176, "load", **mark(2, "4 MiB")),
        moving("a/read/device", 2**30, **mark(1, "read")),
        entry("a/right/wall", 5e6, check_only=True, items_per_second=5.0, share_of_peak=0.5),
    )
    page = report(write_run(tmp_path / "run", rows, noise=0))
    assert page.each("section", "e.id") == ["summary", "verdict", "figures", "rows", "machine"]
    assert page.each("#summary td") == ["read", "4 TB/s", "4 MiB", "176 ns per load"]
    assert all(page.each("a", "!!document.getElementById(e.hash.slice(1))"))
    assert page.each(".rows tr:last-child td") == [
        "a/right/wall",
        "ok",
        "",
        "",
        "5",
        "",
        "",
        "checked, and not timed",
    ]

    failing = report(write_run(tmp_path / "failing", {"a": failed("a/read/device") | mark(1, "read")}))
    assert failing.each("section", "e.id")[:3] == ["verdict", "summary", "worse"]
    assert failing.each("#summary td") == ["read", "failed"]


def test_a_history_tells_what_is_still_worse_from_what_recovered(report, tmp_path):
    times = [(100, 100), (100, 300), (200, 300), (200, 100)]
    write_drivers(
        tmp_path / "all", *({"a/stays/wall": a, "a/heals/wall": b, "a/flat/wall": 50} for a, b in times)
    )
    page = report(tmp_path / "all")
    (worse,) = page.each("#worse li")
    assert "a/stays/wall" in worse
    assert "at 5.10" in worse
    page.find("#worse summary").click()
    assert "recovered in 5.11" in page.each("#worse li")[1]
    verdicts = dict(zip(page.column("Row"), page.column("Verdict"), strict=True))
    assert verdicts == {
        "a/stays/wall": "slower",
        "a/heals/wall": "recovered",
        "a/flat/wall": "no change found",
    }


def test_one_process_a_side_cannot_tell(report, tmp_path):
    page = report(*write_drivers(tmp_path, {"a/b/wall": 100}, {"a/b/wall": 200}, processes=1))
    assert page.find(".exit-3 h2").text.startswith("Cannot tell")


def test_text_from_results_stays_text(report, tmp_path):
    text = "\"'></td></script><img src=x><script>document.title='ran'</script>{{7*7}}&lt;"
    name, context = f"{text}/\u202e/wall", {"opencl.device_name": text, "env.POCL_X": text}
    old = write_run(tmp_path / "old", {name: entry(name, 5, description=text)}, context=context)
    page = report(old, write_run(tmp_path / "new", {name: failed(name, text)}, version=text, context=context))
    assert page.column("Row") == [f"{text}/\\u202e/wall"]
    assert page.column("Notes")[0].endswith(text)
    assert text in page.browser.title
    assert page.each(
        "html", "[e.querySelectorAll('script').length, e.querySelectorAll('img[src=x]').length]"
    ) == [[1, 0]]
    assert all(page.each("img", "e.naturalWidth"))
    assert page.browser.get_log("browser") == []


def test_figures_past_the_limit_are_counted_and_the_changes_kept(report, tmp_path, monkeypatch):
    monkeypatch.setattr(page_module, "MOST_FIGURES", 1)
    page = report(*write_drivers(tmp_path, by_name(*count()), by_name(*count())))
    assert page.each("#figures h3") == ["Changes"]
    assert page.find("#figures .notice").text.startswith("2 more")


def test_the_command_on_the_page_reproduces_a_real_failure(bench, clgauge, browser, tmp_path):
    broken_driver = faulty("skip")
    result = bench("--benchmark_filter=vector_add/tuned/wall", "--sizes=1000", env=broken_driver)
    assert clgauge("report", result.path, "-o", "page.html").stdout == "page.html\n"
    (command,) = Page(browser, tmp_path / "page.html").each("#worse pre")
    again = execute(
        "env", *shlex.split(command), env=broken_driver | {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    )
    assert again.returncode == 1
    assert "vector_add/tuned/wall/n:1000" in again.stdout
