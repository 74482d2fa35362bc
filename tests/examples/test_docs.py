"""Runs the Python blocks of the manual. The blocks of a page run in order, in one namespace and an empty folder.

A block that starts with `>>>` is a doctest. A `text` block right after another kind is what that one prints.
`<!-- not run: why -->` on the line before a block leaves it out.
"""

import contextlib
import doctest
import importlib.util
import io
import re
import sys
from pathlib import Path

import mindspore as ms
import pytest

import ms_ops_gnn

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(
    r"(?P<skip><!-- not run: .+ -->\n+)?^```(?:python|py|pycon)\n(?P<code>(?:.*\n)*?)```\n"
    r"(?:\n?```text\n(?P<out>[^`]*)```)?",
    re.MULTILINE,
)
PAGES = [page for page in (*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))) if BLOCK.search(page.read_text())]


def run_doctest(code, namespace, page, line):
    test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
    test.globs, report = namespace, []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test, out=report.append, clear_globs=False).failed == 0, "".join(report)


def run_script(code, namespace, path, line, shown):
    # MindSpore's compiler reads a function's source, so it has to be in a file. Line numbers are the page's.
    path.write_text("\n" * line + code)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(path.read_text(), path, "exec"), namespace)
    assert shown is None or printed.getvalue().split() == shown.split(), f"the block at line {line}"


def run_page(page, folder, monkeypatch):
    name = "manual_" + re.sub(r"\W", "_", page.stem)
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader(name, None))
    monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.chdir(folder)
    text, threads = page.read_text(), ms_ops_gnn.get_num_threads()
    try:
        for block in BLOCK.finditer(text):
            line = text.count("\n", 0, block.start("code"))
            if block["skip"]:
                continue
            if block["code"].startswith(">>>"):
                run_doctest(block["code"], vars(module), page, line)
            else:
                module.__file__ = str(folder / f"{name}_{line}.py")
                run_script(block["code"], vars(module), Path(module.__file__), line, block["out"])
    finally:
        ms.set_context(mode=ms.PYNATIVE_MODE)
        if ms_ops_gnn.get_num_threads() != threads:
            ms_ops_gnn.set_num_threads(threads)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    run_page(page, tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "text",
    [
        "```python\n>>> 1 + 1\n3\n```\n",
        "```python\nprint(2)\n```\n\n```text\n3\n```\n",
        "```python\nassert False\n```\n",
    ],
    ids=["doctest", "shown_output", "assert"],
)
def test_a_wrong_example_is_caught(text, tmp_path, monkeypatch):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(AssertionError):
        run_page(tmp_path / "page.md", tmp_path, monkeypatch)


def test_every_public_function_is_called_in_the_reference():
    code = "".join(block["code"] for block in BLOCK.finditer((ROOT / "docs/reference.md").read_text()))
    assert [name for name in ms_ops_gnn.__all__ if name != "__version__" and f"gnn.{name}(" not in code] == []
