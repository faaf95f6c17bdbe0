import doctest
from pathlib import Path

import numpy as np
import pytest

import lanewise as lw

PAGES = sorted((Path(__file__).parents[2] / "docs").glob("python*.md"))


def check_examples(text, name):
    test = doctest.DocTestParser().get_doctest(text, {"lw": lw, "np": np}, name, None, None)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("name", [name for name in lw.__all__ if callable(getattr(lw, name))])
def test_docstring(name):
    check_examples(getattr(lw, name).__doc__, name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page):
    check_examples(page.read_text().replace("```", ""), page.name)
