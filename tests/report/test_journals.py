"""What an export holds goes into a journal's template unedited, and its CSV files hold numbers."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from PIL import Image

from cipherassay.cli import main
from cipherassay.report import export, fitting, latex, numbers, style
from cipherassay.report.export import Item

TEMPLATES = [
    r"\documentclass[journal]{IEEEtran}",
    r"\documentclass[5p,twocolumn]{elsarticle}",
    r"\documentclass[3p,twocolumn]{elsarticle}",
    r"\documentclass[preprint,12pt]{elsarticle}",
    r"\documentclass{llncs}",
]


def plot():
    figure, ((axis,),) = style.grid()
    axis.loglog([1, 1000], [1e-4, 10], label="a line")
    figure.legend()
    return figure


def sections():
    header = ["Image", "Channel", *(f"A rather long name of scheme {number}" for number in range(9))]
    rows = [[f"image {row // 4}", "red", *["99.6094 ± 0.0122"] * 9] for row in range(60)]
    prose = [["Attack", "Text", "Name"], ["a_b & 50%", "χ² and many further words " * 6, "W" * 60]]
    yield Item("wide", "Wide", "A wide and long table. " * 45, [header, *rows], grouped=True)
    yield Item("prose", "Prose", "A table of words.", prose)
    yield Item("plot", "Plot", f"A figure of {'a_long_name_' * 9}.png.", plot)
    for number in range(60):  # more than LaTeX queues by itself, in widths on either side of a column's
        yield Item(f"small-{number}", "Small", "χ² of Шифр.", [["Name", "0" * number], ["a", "1**"], ["b", "2"]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    export.save(out := tmp_path_factory.mktemp("export"), {"All": sections()})
    return out


@pytest.mark.skipif(not shutil.which("pdflatex") or not shutil.which("pdftohtml"), reason="needs LaTeX and Poppler")
@pytest.mark.parametrize("template", TEMPLATES)
def test_everything_fits_and_no_text_is_below_7_points(folder, template):
    body = r"\usepackage{booktabs,graphicx}\begin{document}Text.\input{all.tex}\end{document}"
    (folder / "paper.tex").write_text(template + body)
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper.tex"], cwd=folder, text=True)
    assert not re.findall(r"Overfull \\hbox|Float too large", log)
    described = subprocess.check_output(
        ["pdftohtml", "-xml", "-stdout", "-i", "-zoom", "3", folder / "paper.pdf"], text=True
    )
    sizes = [int(size) / 3 for size in re.findall(r'<fontspec id="\d+" size="(\d+)"', described)]
    assert min(sizes) >= 7 and described.count("99.6094") == 60 * 9 and "a line" in described


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_name_in_any_script_compiles(tmp_path):
    text = latex.escaped(" ".join(map(chr, [*range(0x600), *range(0x1E00, 0x2300), 0x4E2D, 0x1F512])))
    source = latex.with_definitions(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")
    (tmp_path / "paper.tex").write_text(source, "utf-8")
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], cwd=tmp_path, check=True)


def test_a_name_is_spelled_in_latin_letters_only_where_the_font_lacks_its_own():
    assert latex.spelled("Gödel-β Nguyễn Шифр 中 ≠") == "Gödel-β Nguyen Shifr [U+4E2D] [U+2260]"
    assert latex.escaped("β_Шифр") == r"$\beta$\_\exportword{1064}{Шифр}{Shifr}"
    assert style.text("Шифр 中") == "Шифр [U+4E2D]"


def test_a_long_table_is_cut_between_its_groups_and_loses_no_row():
    rows = [
        [group, f"row {number}", "1"] for group, size in (("a", 30), ("b", 25), ("c", 70)) for number in range(size)
    ]
    pages = fitting.pages(fitting.parts([["Group", "Row", "Value"], *rows], grouped=True))
    shown = [(title, len(body)) for ((_, (title,), *body),) in pages]
    assert shown == [("a", 30), ("b", 25), ("c", 35), ("c", 35)]


def test_the_csv_has_numbers_and_every_label(folder):
    table = pd.read_csv(folder / "tables/wide.csv")
    assert table.shape == (60, 20) and not table.isna().any().any()
    assert (table["A rather long name of scheme 0"][0], table["A rather long name of scheme 0 sd"][0]) == (
        99.6094,
        0.0122,
    )


def test_each_way_of_writing_a_number_is_read():
    written = [
        ["Image", "Scheme", "Value", "Rate"],
        ["lena", "Mine", "−1,234.5**", "97/100 (0.739) *"],
        ["lena", numbers.SD, "0.25", ""],
        ["lena", numbers.P, "< 1e-300", ""],
        ["lena", "Theirs", "≈no error", "------"],
    ]
    header, *rows = numbers.table(written)
    mine, theirs = ({name: cell for name, cell in zip(header, row, strict=True) if cell} for row in rows)
    assert theirs == {"Image": "lena", "Scheme": "Theirs", "Value": "inf", "Value chance": "≈"}
    assert list(mine.values())[2:] == ["-1234.5", "**", "0.25", "0", "97", "100", "0.739", "*"]


def test_an_s_box_has_numbers_and_spreads_in_its_csv(tmp_path):
    (tmp_path / "box").write_text(" ".join(str(7 * value % 16) for value in range(16)))
    main(["sbox", str(tmp_path / "box"), "--out", str(tmp_path)])
    table = pd.read_csv(tmp_path / "tables/sbox-criteria.csv", index_col=0)
    assert "Random sd" in table and table.select_dtypes("number").shape == table.shape


def test_a_style_sets_the_size_and_the_colours(tmp_path):
    def figure():
        figure, ((axis, _),) = style.grid(1, 2, height=9)
        axis.set_facecolor(style.colour("aes-ctr"))
        return figure

    (file := tmp_path / "mine.mplstyle").write_text(
        "figure.figsize: 3, 2\nsavefig.dpi: 100\naxes.prop_cycle: cycler(color=['00ff00'])\n"
    )
    export.save(tmp_path, {"All": [Item("plot", "Plot", "A figure.", figure)]}, export.Look(file))
    image = Image.open(tmp_path / "figures/plot.png")
    assert image.size == (300, 200) and image.getpixel((90, 90))[:3] == (0, 255, 0)
    assert style.canvas.size is None
