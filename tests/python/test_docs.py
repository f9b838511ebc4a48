"""The manual's examples, and the package's own documentation."""

import doctest
import re
from pathlib import Path

import clstat
from clstat.compat import astropy, opencv, pyfai, vnlnet

PAGE = Path(__file__).resolve().parents[2] / "docs/python.md"


def test_the_examples_print_what_the_page_says():
    # Blanking the fences keeps the line numbers, and ends each example's output.
    text = re.sub(r"^```.*$", "", PAGE.read_text(), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, PAGE.name, str(PAGE), 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


def test_everything_public_has_a_docstring_and_is_on_the_page():
    for module in (clstat, astropy, opencv, pyfai, vnlnet):
        for name in module.__all__:
            if callable(getattr(module, name)):
                assert getattr(module, name).__doc__, name
                assert re.search(rf"`{name}\b", PAGE.read_text()), name
