import pytest

pytest_plugins = ["pytester"]

IN_A_TEST = "import pytest\ndef test_it():\n    pytest.skip({!r})"
IN_A_MODULE = "import pytest\npytest.importorskip('nonesuch', reason={!r})"


@pytest.mark.parametrize("source", [IN_A_TEST, IN_A_MODULE], ids=["test", "module"])
@pytest.mark.parametrize(
    ("reason", "options", "excused"),
    [("needs Icarus", [], False), ("needs Icarus", ["--allow-skips"], True), ("no GPU: no driver", [], True)],
)
def test_only_some_skips_are_excused(pytester, source, reason, options, excused):
    pytester.makepyfile(source.format(reason))
    outcomes = pytester.runpytest("-p", "skips", *options).parseoutcomes()
    assert ("skipped" in outcomes, bool({"failed", "errors"} & outcomes.keys())) == (excused, not excused)
