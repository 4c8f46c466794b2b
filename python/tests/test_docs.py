"""The notebook, the examples in the docs and the type stubs all agree with the package."""

import doctest
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import lidka

ROOT = Path(__file__).parents[2]


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(ROOT / "python/examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    html = "".join(data.get("text/html", "") for data in shown)
    assert any("image/png" in data and "lidka.Pattern" in data["text/plain"] for data in shown)
    assert "data:image/gif" in html
    assert "<iframe" in html


@pytest.mark.parametrize(
    "text",
    [lidka.__doc__, lidka.Pattern.__doc__, (ROOT / "docs/python.md").read_text(encoding="utf-8")],
    ids=["package", "Pattern", "manual"],
)
def test_examples_give_what_they_show(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"Pattern": lidka.Pattern}
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), names, "", None, None)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_the_stubs_match_the_extension_module():
    options = ["--mypy-config-file", "pyproject.toml", "--allowlist", "python/tests/unstubbed.txt"]
    command = [sys.executable, "-m", "mypy.stubtest", "lidka._lidka", *options]
    subprocess.run(command, cwd=ROOT, check=True)
