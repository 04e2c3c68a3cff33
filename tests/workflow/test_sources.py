"""A result depends on the files that compute it, and on no other scheme's."""

from cipherassay.schemes.spec import Spec
from cipherassay.support import sources
from cipherassay.workflow.plan import Plan


def test_a_scheme_depends_on_its_own_kernels():
    found = {path.name for path in Spec("essence[lanes=32]").sources()}
    assert {"essence.py", "essence.cpp", "essence_avx512.cpp", "rc4.cpp"} <= found
    assert not any(name.startswith("dkema") or name.endswith(".cu") for name in found)


def test_a_module_depends_on_what_it_imports():
    found = {path.name for path in sources.of_module("analysis.report")}
    assert {"report.py", "ledger.py", "files.py", "html.py"} <= found
    assert "runner.py" not in found


def test_the_quick_search_for_our_own_imports_misses_none():
    def own(source):
        packages = ("analysis.", "cipherassay.", "kernels.", "reference.")
        return {name for name in sources.imports(source) if name.startswith(packages)}

    for file in sources.matching(f"{top}/**/*.py" for top in ("src/cipherassay", "analysis", "kernels", "reference")):
        text = file.read_text(encoding="utf-8")
        assert own("\n".join(sources._OWN_IMPORT.findall(text))) == own(text), file


def test_a_rules_parameters_change_with_the_contents_of_a_users_file_and_not_with_its_date(tmp_path):
    (file := tmp_path / "{odd}.py").write_text("one")
    params = Plan({"profile": "quick"}).params(schemes=[f"{file}:Mine"])
    before = params(None)
    file.touch()
    assert params(None) == before
    file.write_text("two")
    assert params(None) != before
