"""Importing the package changes nothing in a program that does not call it."""

from pathlib import Path

from support import run_python


def test_a_program_that_shares_our_names_is_left_alone():
    program = Path(__file__).with_name("bystander.py")
    alone = run_python(program)
    # A graph never sees a tensor's own attributes, and must not find ours in their place.
    assert [line for line in alone.splitlines() if "raises" in line] == ["of_a_subclass raises", "of_one_tensor raises"]
    assert run_python(program, "import") == alone
