"""What an export holds goes into a journal's template unedited, and its CSV files hold numbers."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from PIL import Image

from cipherassay.report import export, latex, numbers, style
from cipherassay.report.export import Item

TEMPLATES = [
    r"\documentclass[journal]{IEEEtran}",
    r"\documentclass[5p,twocolumn]{elsarticle}",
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
    yield Item("wide", "Wide", "A wide and long table.", [header, *rows], labels=2)
    yield Item("prose", "Prose", "A table of words.", prose)
    yield Item("plot", "Plot", "A figure.", plot)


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
    # IEEEtran makes its own captions' small capitals by shrinking Times, so that font is left out.
    sizes = [
        int(size) / 3
        for size in re.findall(r'<fontspec id="\d+" size="(\d+)" family="(?!\w*\+?(?:Nimbus|Times))', described)
    ]
    assert min(sizes) >= 7 and described.count("99.6094") == 60 * 9 and "a line" in described


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_name_in_any_script_compiles(tmp_path):
    text = latex.escaped(" ".join(map(chr, [*range(0x600), *range(0x1E00, 0x2300), 0x4E2D, 0x1F512])))
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}", "utf-8")
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], cwd=tmp_path, check=True)
    assert latex.escaped("Gödel-β Nguyễn 中 ≠") == r"Gödel-$\beta$ Nguyen {[}U+4E2D{]} {[}U+2260{]}"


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
        ["lena", "± SD", "0.25", ""],
        ["lena", "p", "< 1e-300", ""],
        ["lena", "Theirs", "≈no error", "------"],
    ]
    header, *rows = numbers.table(written)
    mine, theirs = ({name: cell for name, cell in zip(header, row, strict=True) if cell} for row in rows)
    assert theirs == {"Image": "lena", "Scheme": "Theirs", "Value": "inf", "Value chance": "≈"}
    assert list(mine.values())[2:] == ["-1234.5", "**", "0.25", "0", "97", "100", "0.739", "*"]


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
