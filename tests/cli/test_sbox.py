"""`cipherassay sbox`: each criterion against its definition and known values, and each way to save an S-box."""

import io
import itertools
import json
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
import pytest
from captured import SEEDED, damaged, lines, npy
from hypothesis import given
from scipy.io import savemat
from strategies import value_or_one_line

from cipherassay import BadInput
from cipherassay.checks.sbox.criteria import CRITERIA
from cipherassay.checks.sbox.tables import SboxTables
from cipherassay.inputs import sboxes

BOX = np.random.default_rng(0).permutation(256)
GRID, PRESENT = BOX.reshape(16, 16), [int(digit, 16) for digit in "C56B90AD3EF84712"]


def grid(cell, separator=" ", start="", end=""):
    return lines(start.format(at) + separator.join(map(cell.format, row)) + end for at, row in enumerate(GRID))


def mat(**variables):
    savemat(file := io.BytesIO(), variables)
    return file.getvalue()


LATEX_HEADER = " & ".join(["$x \\backslash y$", *(f"\\textbf{{{at:X}}}" for at in range(16))])
FORMS = {
    "decimal": grid("{:3}"),
    "one line": ",".join(map(str, BOX)),
    "one column": "value\n" + lines(BOX),
    "hex under a title": "Table 2: The proposed 8 x 8 S-box\n\n" + grid("{:02X}") + "Source: the authors\n",
    "hex with headers": "   " + " ".join(f"{at:02x}" for at in range(16)) + "\n" + grid("{:02x}", start="{:x}0 | "),
    "hex with x": " ".join(f"x{at:x}" for at in range(16)) + "\n" + grid("{:02x}", start="{:x}x "),
    "hex without spaces": grid("{:02x}", ""),
    "binary": grid("{:08b}"),
    "markdown": "|i/j|" + "|".join(map(str, range(1, 17))) + "|\n|---|---|\n" + grid("{}", "|", "|R{}|", "|"),
    "csv": pd.DataFrame(GRID).to_csv(),
    "csv of pairs": pd.DataFrame({"S(x)": BOX}).to_csv(sep=";", index_label="x"),
    "outputs beside inputs": lines(f"{value},{at}" for at, value in enumerate(BOX)),
    "outputs above inputs": lines(" ".join(map(str, row)) for row in (BOX, range(256))),
    "savetxt": grid("{:.18e}"),
    "C": "/* 256 entries */\nstatic const uint8_t s[256] = {\n" + grid("0x{:02x}U", ", ", end=", // row") + "};",
    "C with its inverse": f"int s[] = {BOX.tolist()};\nint inverse[] = {BOX.argsort().tolist()};\nint r = 10;",
    "Java": f"byte[] s = {{{', '.join(map(str, BOX.astype('i1')))}}};",
    "Python": f"import numpy as np\nS = np.array({GRID.tolist()}, dtype=np.uint8)",
    "Python's dict": str(dict(enumerate(BOX.tolist()))),
    "Python's bytes": 'S = b"' + "".join(f"\\x{value:02x}" for value in BOX) + '"',
    "MATLAB": "% from 1\nS = reshape([" + lines(" ".join(map(str, row + 1)) + " ..." for row in GRID) + "], 16, 16);",
    "LaTeX": f"\\caption{{An $8 \\times 8$ S-box}}\n\\begin{{tabular}}{{c|*{{16}}{{c}}}}\n{LATEX_HEADER} \\\\ \\hline\n"
    + grid("{:02X}", " & ", "\\textbf{{{:X}}} & ", " \\\\[2pt]")
    + "\\end{tabular}\n\\label{tab:1}",
    "LaTeX's rows": grid("${}$", "&", end=r"\\\hline"),
    "npy": npy(GRID.astype(float)),
    "mat": mat(S=GRID, rounds=10, note="12345678"),
    "raw": bytes(BOX.tolist()),
}
SAVED = {name: form.encode() if isinstance(form, str) else form for name, form in FORMS.items()}


def test_a_mat_file_that_crashes_scipy_is_refused(tmp_path):
    content = bytearray(mat(s=np.array(PRESENT)))
    content[0xB1] = 0x61  # the type of the array's items
    (file := tmp_path / "box.mat").write_bytes(content)
    with pytest.raises(BadInput, match="damaged"):
        sboxes.read(file)


def measured(run, values, *options):
    Path("box.txt").write_text(lines(values))
    result = run("sbox", "box.txt", "--json", *options)
    found = json.loads(result.out)
    by_scheme = itertools.groupby(found["results"], lambda row: row["scheme"])
    return result.status, found, {name: {row["check"]: row["value"] for row in rows} for name, rows in by_scheme}


def by_definition(box, n, m):
    inputs, bits = range(2**n), [1 << bit for bit in range(m)]
    pairs, masks = [a | b for a, b in itertools.combinations(bits, 2)], range(1, 2**m)

    def dot(a, b):
        return (a & b).bit_count() % 2

    def agreements(mask):
        return [sum(dot(a, x) == dot(mask, box[x]) for x in inputs) for a in inputs]

    def flips(chosen):
        return [mean(dot(mask, box[x] ^ box[x ^ 1 << i]) for x in inputs) for i in range(n) for mask in chosen]

    def degree(mask):
        terms = (u for u in inputs if sum(dot(mask, box[x]) for x in inputs if x & u == x) % 2)
        return max((u.bit_count() for u in terms), default=0)

    distance = {mask: min(min(count, 2**n - count) for count in agreements(mask)) for mask in masks}
    most = max(sum(box[x] ^ box[x ^ a] == b for x in inputs) for a in inputs[1:] for b in range(2**m))
    square = {
        "bijective": sorted(box) == list(inputs),
        "fixed-points": sum(box[x] == x for x in inputs),
        "opposite-fixed-points": sum(box[x] ^ x == 2**n - 1 for x in inputs),
    }
    return (square if n == m else {}) | {
        "nonlinearity": min(distance.values()),
        **{
            f"bit-nonlinearity{end}": f(distance[b] for b in bits)
            for end, f in (("", mean), ("-min", min), ("-max", max))
        },
        **{f"sac{end}": f(flips(bits)) for end, f in (("", mean), ("-min", min), ("-max", max))},
        "bic-nonlinearity": mean(distance[mask] for mask in pairs),
        "bic-nonlinearity-min": min(distance[mask] for mask in pairs),
        "bic-sac": mean(flips(pairs)),
        "linear-probability": max(abs(count / 2**n - 0.5) for mask in masks for count in agreements(mask)),
        "differential-uniformity": most,
        "differential-probability": most / 2**n,
        "degree": max(map(degree, masks)),
        "degree-min": min(map(degree, masks)),
    }


@pytest.mark.parametrize(("n", "m"), [(3, 3), (4, 4), (5, 5), (6, 4), (4, 6)])
def test_each_criterion_follows_its_definition(n, m):
    random = np.random.default_rng(n + m)
    box = SboxTables(random.permutation(2**n) if n == m else random.integers(2**m, size=2**n), m)
    found = {name: each.measure(box) for name, each in CRITERIA.items() if each.applies(box)}
    assert found == pytest.approx(by_definition(box.values.tolist(), n, m))


def test_present_and_aes_have_their_known_values(run):
    status, found, values = measured(run, PRESENT, "--out", "out")
    names = ["nonlinearity", "differential-uniformity", "linear-probability", "degree", "fixed-points"]
    assert (status, found["verdict"], found["sbox"]["values"]) == (0, "pass", PRESENT)
    assert [values["box.txt"][name] for name in names] == [4, 4, 0.25, 3, 0]
    assert [values["aes"][name] for name in names] == [112, 4, 0.0625, 7, 0]
    assert [round(values["aes"][name], 4) for name in ("sac", "bic-sac", "bic-nonlinearity")] == [0.5049, 0.5046, 112]
    assert values["random"]["fixed-points"] == pytest.approx(1, abs=0.3)
    assert "Nonlinearity, all components & 4 & 112" in Path("out/tables/sbox-criteria.tex").read_text()
    assert "00,C,5,6,B" in Path("out/tables/sbox-values.csv").read_text()


def test_inversion_in_the_field_of_twelve_bits_has_its_known_values():
    powers = list(itertools.accumulate(range(4094), lambda a, _: a << 1 ^ (a >> 11) * 0x1053, initial=1))
    (inverse := np.zeros(4096, np.int64))[powers] = np.roll(powers[::-1], 1)
    box = SboxTables(inverse, 12)
    assert (box.permutes, box.nonlinearity, box.uniformity, box.degrees[1:].min()) == (True, 2**11 - 2**6, 4, 11)


def test_the_chances_of_a_random_s_box_are_upper_bounds():
    boxes = [SboxTables(np.random.default_rng(seed).permutation(32), 5) for seed in range(400)]
    for chances in zip(*((box.chance_of_nonlinearity(), box.chance_of_uniformity()) for box in boxes), strict=True):
        assert 0 < np.mean(np.less(chances, 0.2)) < 0.2


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ([*PRESENT[:15], 12], "it repeats 12, and lacks 2"),
        (np.arange(64) ^ 5, "is affine"),
        (np.where(BOX % 4, np.arange(256), BOX.argsort()[(BOX + 4) % 256]), "more linear"),
    ],
    ids=["slip", "affine", "mostly linear"],
)
def test_a_bad_s_box_fails(run, values, says):
    status, found, _ = measured(run, values)
    assert status == 1 and says in found["summary"]


@pytest.mark.parametrize("name", SAVED)
def test_each_form_gives_the_values(name, tmp_path):
    windows = [FORMS[name].replace("\n", "\r\n").encode("utf-16")] if isinstance(FORMS[name], str) else []
    for content in (SAVED[name], *windows):
        (path := tmp_path / "box").write_bytes(content)
        assert sboxes.read(path).values.tolist() == BOX.tolist()


@pytest.mark.parametrize(
    "text", ["C56B90AD3EF84712", "x 0 1 2 3 4 5 6 7 8 9 A B C D E F\nS[x] C 5 6 B 9 0 A D 3 E F 8 4 7 1 2"]
)
def test_a_small_s_box_as_papers_print_it(text, tmp_path):
    (path := tmp_path / "box").write_text(text)
    assert sboxes.read(path).values.tolist() == PRESENT


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines(BOX[1:]), "holds 255 numbers"),
        (lines(range(8192)), "of 3 to 12 bits"),
        (lines([300, *BOX[1:]]), "holds 300 for the input 0"),
        (lines(BOX / 256), "not a small whole number"),
        (f"a = {BOX.tolist()}\nb = {BOX[::-1].tolist()}", "several tables (line 1 and line 2)"),
        (lines([*BOX[:128], "Columns 9 through 16", *BOX[128:]]), "'columns 9 through 16' among its numbers"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_one_s_box_is_refused(run, content, cause):
    Path("box").write_text(content)
    assert (result := run("sbox", "box")).status == 2 and cause in result.err


@SEEDED
@given(damaged([content for name, content in SAVED.items() if name != "mat"]))
def test_any_file_gives_an_s_box_or_one_line(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "box").write_bytes(content)
    assert (box := value_or_one_line(lambda: sboxes.read(path))) is None or box.values.size.bit_count() == 1
