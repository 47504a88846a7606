"""Time each report of 100,000 results, and the page in a browser.

    python benchmarks/report.py [--failing SHARE] [--keep DIR]

The browser part needs playwright, and chromium on the PATH.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from thinkcheck.checks import CHECKS
from thinkcheck.core.faults import Fault
from thinkcheck.core.results import Evidence, Result, Run, Token
from thinkcheck.findings.grouping import with_findings
from thinkcheck.reports.outputs import Outputs

FORMATS = ("json", "junit", "markdown", "html")
FAULTS = [Fault.BYPASS, Fault.TOO_LATE, Fault.TOO_EARLY, Fault.MARKER_LEAKED]


def synthetic_run(failing: float) -> Run:
    """5 releases, 80 families, 25 cases and 10 checks. Each failure has a strip of 30 tokens."""
    chance = random.Random(0)
    results = []
    checks = list(CHECKS)[:10]
    for engine, family, case, check in product(range(5), range(80), range(25), checks):
        names = (f"engine 0.{engine}", f"parser{family}", f"family{family}", f"case-{case}", check)
        if chance.random() >= failing:
            results.append(Result(*names, "pass"))
            continue
        phases = ["marker", *["reasoning"] * 18, "marker", *["answer"] * 10]
        tokens = tuple(Token(f" w{case + at}", phase, step=at) for at, phase in enumerate(phases))
        evidence = Evidence(
            "from token 20", "never", "Look again.", "…model\n", tokens, 20, None, True
        )
        fault, command = chance.choice(FAULTS), f"thinkcheck explain family{family}/case-{case}"
        results.append(Result(*names, "fail", fault=fault, evidence=evidence, command=command))
    return with_findings(Run(tuple(results)))


def time_builds(run: Run, folder: Path) -> None:
    """From results in memory, as at the end of a run."""
    for name in FORMATS:
        start, cpu_before = time.perf_counter(), time.process_time()
        Outputs(**{name: folder / f"results.{name}"}).write(run)
        seconds, cpu = time.perf_counter() - start, time.process_time() - cpu_before
        print(f"build {name:<12} {seconds:5.2f} s ({cpu:.2f} s of CPU)")


def time_commands(folder: Path) -> None:
    """The whole command: start, read the results, write one report and print the matrix."""
    for name in FORMATS:
        report = folder / f"report.{name}"
        command = ["thinkcheck", "report", folder / "results.json", f"--{name}", report]
        start, cpu_before = time.perf_counter(), os.times().children_user
        subprocess.run([sys.executable, "-m", *command], stdout=subprocess.DEVNULL, check=False)
        seconds, cpu = time.perf_counter() - start, os.times().children_user - cpu_before
        size = report.stat().st_size / 1e6
        print(f"report --{name:<9} {seconds:5.2f} s ({cpu:.2f} s of CPU) {size:6.2f} MB")


def time_page(path: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, session = browser.new_page(), browser.new_browser_cdp_session()

        def cpu_time() -> float:
            """Of all the browser's processes."""
            processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
            return sum(process["cpuTime"] for process in processes)

        page.set_content("<p>Start the renderer and load its fonts before timing.</p>")
        page.screenshot()
        spent = 0.0
        while cpu_time() - spent > 0.05:  # the browser goes on starting, in the background
            spent = cpu_time()
            time.sleep(1)
        actions = {
            "open": lambda: page.goto(path.resolve().as_uri()),
            "search": lambda: page.fill("[name=q]", "case-7"),
            "clear": lambda: page.click("#clear"),
            "filter": lambda: page.select_option("[name=check]", index=1),
            "open finding": lambda: page.locator(".finding h3 a").last.click(),
            "select a cell": lambda: page.locator("#matrix .shown button.cell").last.click(),
        }
        for name, action in actions.items():
            cpu_before, start = cpu_time(), time.perf_counter()
            action()
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            seconds, cpu = time.perf_counter() - start, cpu_time() - cpu_before
            print(f"page: {name:<13}{seconds:5.2f} s ({cpu:.2f} s of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--failing", type=float, default=0.1, help="share of results that fail")
    parser.add_argument("--keep", type=Path, help="leave the reports in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        time_builds(synthetic_run(arguments.failing), folder)
        time_commands(folder)
        time_page(folder / "report.html")


if __name__ == "__main__":
    main()
