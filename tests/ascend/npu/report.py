"""`make test-npu`: builds for this machine's NPU, tests and times on it, and writes one report.

Nothing here imports MindSpore, so that the report is written whatever crashes.
"""

import argparse
import ctypes
import importlib.metadata
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from tools.ascend_toolkit import ToolkitError, find_toolkit

ROOT = Path(__file__).resolve().parents[3]
SLOW_ROUTE = "error:ms_ops_gnn is taking its slow route"
MEANINGLESS = "**These timings are meaningless:** they come from a stand-in on the host's CPU, not from an NPU."


class Failure(Exception):
    """Ends the run. Its text goes into the report."""


def run(command, **variables):
    """Shows a command's output as it comes, and returns its exit status and lines."""
    command, lines = list(map(str, command)), []
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, **variables}, **options) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            lines.append(line.rstrip())
    return process.returncode, lines


def quoted(lines):
    return "```\n" + "\n".join(lines) + "\n```"


def runtime():
    """The chip's name, and whether it is the stand-in of ../cann."""
    try:
        library = ctypes.CDLL("libascendcl.so")
    except OSError as error:
        return f"none: {error}", False
    library.aclrtGetSocName.restype = ctypes.c_char_p
    return (library.aclrtGetSocName() or b"none").decode(), hasattr(library, "stand_in_lacks")


def describe_toolkit(is_stand_in):
    if is_stand_in:
        return "none: the kernels are built by g++ for the host model"
    try:
        toolkit = find_toolkit()
    except ToolkitError as error:
        raise Failure(f"No toolkit can build the kernels:\n\n{quoted([str(error)])}") from None
    infos = sorted(toolkit.root.glob("*/version.info"))
    versions = {found for info in infos for found in re.findall(r"^Version=(.+)", info.read_text(), re.MULTILINE)}
    return f"CANN {', '.join(sorted(versions)) or 'of unknown version'} in {toolkit.root}; {toolkit.version}"


def build(is_stand_in):
    # The device code goes first: it is the likeliest to fail, and the rest takes minutes.
    for target in ("build", "ascend-model") if is_stand_in else ("ascend-kernels", "build"):
        status, lines = run(["make", "--no-print-directory", target])
        if status:
            first = next((n for n, line in enumerate(lines) if re.search(r"\berror:|CMake Error", line)), None)
            excerpt = lines[-30:] if first is None else lines[max(first - 5, 0) : first + 25]
            raise Failure(f"`make {target}` failed. The first error:\n\n{quoted(excerpt)}")
    return "Built."


def run_tests(arguments, results):
    results.unlink(missing_ok=True)
    status, lines = run(
        [sys.executable, "-m", "pytest", "-v", "--tb=short", "-W", SLOW_ROUTE, f"--junitxml={results}", *arguments],
        MS_OPS_GNN_TEST_DEVICE="Ascend",
        MS_OPS_GNN_TEST_SKIP_DTYPES="float64",
        MS_OPS_GNN_ASCEND_ERRORS="immediate",
    )
    if not results.exists():
        last = max((n for n, line in enumerate(lines) if re.match(r"\S*\.py::", line)), default=len(lines) - 30)
        raise Failure(f"The tests stopped with status {status}, at:\n\n{quoted(lines[max(last, 0) :][:40])}")
    suite = ElementTree.parse(results).find("testsuite")
    failed, skipped = int(suite.get("failures")) + int(suite.get("errors")), int(suite.get("skipped"))
    counts = f"{int(suite.get('tests')) - failed - skipped} passed, {failed} failed, {skipped} skipped."
    for case in suite:
        for problem in case.findall("failure") + case.findall("error"):
            name = f"{case.get('classname')}::{case.get('name')}"
            raise Failure(f"{counts} The first failing test is `{name}`:\n\n{quoted(problem.text.splitlines()[:60])}")
    if status:
        raise Failure(f"{counts} pytest ended with status {status}:\n\n{quoted(lines[-30:])}")
    return counts


def time_operators(is_stand_in):
    sizes = ["--nodes=10", "--calls=1"] if is_stand_in else []
    command = [sys.executable, Path(__file__).with_name("timings.py"), *sizes]
    path = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
    status, lines = run(command, MS_OPS_GNN_ASCEND_ERRORS="deferred", MS_DEV_LAUNCH_BLOCKING="0", PYTHONPATH=path)
    rows = "\n".join(line for line in lines if line.startswith("|"))
    table = (MEANINGLESS + "\n\n") * is_stand_in + re.sub(r"\n(?=.*\n\|---)", "\n\n", rows)
    if status:
        raise Failure(f"{table}\n\nThe timings stopped with status {status}:\n\n{quoted(lines[-30:])}")
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path, help="the Markdown file to write")
    parser.add_argument("pytest", nargs=argparse.REMAINDER, help="what to test")
    options = parser.parse_args()
    report = options.report.resolve()
    report.parent.mkdir(parents=True, exist_ok=True)
    chip, is_stand_in = runtime()
    os.environ["WITH_ASCEND"] = "OFF" if is_stand_in else "ON"
    text = (
        f"# ms_ops_gnn on an NPU\n\n- Chip: {chip}{', a stand-in' * is_stand_in}\n"
        f"- MindSpore {importlib.metadata.version('mindspore')}, Python {platform.python_version()}, "
        f"{platform.platform()}\n"
    )
    steps = {
        "Toolkit": lambda: describe_toolkit(is_stand_in),
        "Build": lambda: build(is_stand_in),
        "Tests": lambda: run_tests(options.pytest, report.with_suffix(".xml")),
        "Timings": lambda: time_operators(is_stand_in),
    }
    failed = []
    for title, step in steps.items():
        text += f"\n## {title}\n\n"
        report.write_text(text + "Did not finish.\n")
        try:
            text += step() + "\n"
        except Failure as failure:
            text += f"{failure}\n"
            failed.append(title)
            if title != "Tests":
                break
    report.write_text(f"{text}\n**{'Failed: ' + ', '.join(failed) if failed else 'Passed'}.**\n")
    print(f"\n{'Failed' if failed else 'Passed'}. The report is {report}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
