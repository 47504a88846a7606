"""Exporting a failure as a test, and running that test."""

import os
import runpy
import subprocess
import sys
from contextlib import closing

from thinkcheck.reports.regression.export import export_test
from thinkcheck.runner.plan import Plan
from thinkcheck.suite.options import Options

_WITHOUT_THINKCHECK = (
    "import sys, pytest; sys.modules['thinkcheck'] = None; sys.exit(pytest.main(sys.argv[1:]))"
)


def export(path, parser, **options):
    """Write the test of the first failure among the chosen cases, and return its source."""
    with closing(Plan(Options(parsers=[parser], **{"tokenizers": "embedded", **options}))) as plan:
        tasks = plan.tasks()
        export_test(plan, tasks, plan.summarize(map(plan.runner.run, tasks)), path)
    return path.read_text("utf-8")


def the_test_in(path, **replaced):
    """The file's test function. `replaced` sets globals of the file, such as `Parser`."""
    (test,) = (value for name, value in runpy.run_path(path).items() if name.startswith("test_"))
    test.__globals__.update(replaced)
    return test


def pytest_without_thinkcheck(path):
    return subprocess.run(
        [sys.executable, "-c", _WITHOUT_THINKCHECK, path.name],
        cwd=path.parent,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
