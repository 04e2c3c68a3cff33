"""Figs. 3 to 8, NPCR and UACI. A column is a cipher; a row is an image, or a direction."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis import panels
from analysis.essence.images import results, tables
from analysis.essence.images.judge import PAPER, SUBJECT
from analysis.essence.images.results import LENA_BYTES, PLAIN, Image
from analysis.evidence import shown
from cipherassay.experiments import ideal
from cipherassay.experiments.ideal import LEVELS, PEAK, Distribution
from cipherassay.experiments.pixels import DIRECTIONS, TILE
from cipherassay.page import style
from cipherassay.page.exhibits import Exhibits

ROW_HEIGHT = 1.3


def draw(measured: list[Path], flips: Path, manifest: Path) -> None:
    images = results.images(measured)
    keys = f"{images[0].keys:,} keys"
    with Exhibits(manifest) as exhibits:

        def save(name: str, label: str, figure: Figure, caption: str, table: str = "trials", *of: Image) -> None:
            data = [image.folder / f"{table}.csv" for image in of or images]
            exhibits.figure(name, figure, label=label, caption=caption, data=data)

        caption = "Each image and its ciphertexts under one key, over the probability of each byte value."
        save("fig3", "Fig. 3", _pictures(images), f"{caption} AES-ECB is the bad control.", "histograms")
        caption = "The entropy of the ciphertext's 16 × 16 tiles under one key. 256 random bytes do not reach 8 bits."
        save("fig4_tiles", "Fig. 4, one key", _tiles(images), caption, "tiles")
        figure = _metric(images, "tile_entropy", "Mean entropy of the tiles (bits)", PAPER["fig4"].values["mean"])
        save("fig4", "Fig. 4", figure, f"The mean entropy of the ciphertext's 16 × 16 tiles, over {keys}.")
        for image in images:
            folder, pairs = image.folder.name, f"{image.pairs:,} pairs of adjacent pixels"
            caption = f"{pairs} of {image.name} and of its ciphertexts under one key. Ideally, they fill the square."
            save(f"fig5_{folder}", f"Fig. 5, {image.name}", _scatter(image), caption, "pairs", image)
            caption = f"The correlation of {pairs} in the ciphertext of {image.name}, over {keys}."
            save(f"fig6_{folder}", f"Fig. 6, {image.name}", _correlations(image), caption, "trials", image)
        figure = _metric(images, "plain_difference", "Bits that differ (%)", PAPER["fig7a"].values["least_percent"])
        caption = f"How much an image and its ciphertext differ, over {keys}. Half lie below the paper's least value."
        save("fig7a", "Fig. 7a", figure, caption)
        exhibits.figure("fig7b", _dynamic_key(flips), label="Fig. 7b", caption=_DYNAMIC_KEY, data=[flips])
        figure = _metric(images, "key_sensitivity", "Bits that change (%)", PAPER["fig7b"].values["mean"])
        caption = f"The change in the ciphertext when one bit of the secret key is flipped, over {keys}."
        save("fig7b_secret_key", "Fig. 7b, secret key", figure, caption)
        decibels = PAPER["fig8a"].values["decibels"]
        caption = f"PSNR over {keys}. It depends on the image's contrast alone; the paper has {decibels} dB for Lena."
        save("fig8a", "Fig. 8a", _psnr(images, float(decibels)), caption)
        caption = f"SSIM over {keys}. The ideal is simulated with as many images of random bytes, and lies above 0."
        save("fig8b", "Fig. 8b", _metric(images, "ssim", "SSIM"), caption)
        for metric in ("npcr", "uaci"):
            caption = f"{metric.upper()} of two encryptions with different nonces, over {keys}."
            save(metric, metric.upper(), _differential(images, metric), caption)
        tables.write(exhibits, images)


_DYNAMIC_KEY = (
    f"The change in {LENA_BYTES:,} bytes of keystream when one bit of DK is flipped, by the part of the cipher that "
    "the bit sets. A new S-box replaces only 256 byte values, so the change varies widely. New P-boxes leave a word "
    "alone whenever its two partners cancel, which with the listing's 16 P-boxes happens to one word in 16."
)


def _grid(
    rows: Sequence[str], schemes: Sequence[str], height: float = ROW_HEIGHT
) -> tuple[Figure, Iterator[tuple[Axes, int, str]]]:
    """Panels under their scheme's name and beside their row's, and for each one its row's number and scheme."""
    figure, grid = style.grid(len(rows), len(schemes), height=0.6 + height * len(rows))
    cells = [(grid[row, column], row, scheme) for row in range(len(rows)) for column, scheme in enumerate(schemes)]
    for axes, row, scheme in cells:
        panels.tidy(axes, "" if row else panels.label(scheme, 110 // len(schemes)))
        if scheme == schemes[0]:
            axes.set_ylabel(panels.label(rows[row], 20))
    return figure, iter(cells)


def _metric(
    images: list[Image],
    metric: str,
    x: str,
    papers: float | str | None = None,
    mark: Callable[[Axes, Image], None] | None = None,
    schemes: Sequence[str] = (),
) -> Figure:
    figure, cells = _grid([image.name for image in images], schemes or images[0].schemes)
    for axes, row, scheme in cells:
        sample = images[row].sample(scheme, metric)
        panels.histogram(axes, scheme, sample, images[row].ideal(metric))
        if sample.count and papers and scheme == SUBJECT:
            axes.axvline(float(papers), label="the paper", **style.PAPER)
        if sample.count and mark:
            mark(axes, images[row])
    return panels.finish(figure, x, "Density")


def _differential(images: list[Image], metric: str) -> Figure:
    def critical(axes: Axes, image: Image) -> None:
        size, alpha = image.size, tables.ALPHA
        for bound in [ideal.npcr_critical(size, alpha)] if metric == "npcr" else ideal.uaci_critical(size, alpha):
            axes.axvline(bound, color="black", linestyle=":", linewidth=1, label=f"critical value, α = {alpha}")

    with_nonce = [scheme for scheme in images[0].schemes if images[0].sample(scheme, f"{metric}_fresh").count]
    return _metric(images, f"{metric}_fresh", f"{metric.upper()} (%)", mark=critical, schemes=with_nonce)


def _psnr(images: list[Image], papers: float) -> Figure:
    figure, cells = _grid([image.name for image in images], images[0].schemes)
    for axes, row, scheme in cells:
        sample, law = (
            errors.map(ideal.psnr) for errors in (images[row].sample(scheme, "mse"), images[row].ideal("mse"))
        )
        panels.histogram(axes, scheme, sample, law)
        if scheme == SUBJECT and abs(papers - law.mean) < 4 * law.sd:
            axes.axvline(papers, label="the paper", **style.PAPER)
    return panels.finish(figure, "PSNR (dB)", "Density")


def _pictures(images: list[Image]) -> Figure:
    schemes = [PLAIN, *images[0].schemes]
    rows = [name for image in images for name in (image.name, "Probability (%)")]
    figure, cells = _grid(rows, schemes, min(1.3, 5.6 / len(schemes)))
    pictures = [np.load(image.folder / "pictures.npy") for image in images]
    for axes, row, scheme in cells:
        if row % 2 == 0:
            picture = np.moveaxis(pictures[row // 2][schemes.index(scheme)], 0, 2)
            axes.imshow(picture, cmap="gray", vmin=0, vmax=PEAK, interpolation="nearest")
            axes.set(xticks=[], yticks=[], frame_on=False)
        else:
            counts = Distribution.of(range(LEVELS), images[row // 2].histogram(scheme))
            panels.shares(axes, scheme, counts, ideal.uniform(LEVELS), range(LEVELS))
            axes.set(xticks=[0, 128, PEAK], ylim=(0, max(0.6, axes.get_ylim()[1])))
    return panels.finish(figure, "Byte value")


def _tiles(images: list[Image]) -> Figure:
    figure, cells = _grid([image.name for image in images], images[0].schemes)
    for axes, row, scheme in cells:
        tiles = images[row].rows("tiles", scheme)
        sample = Distribution.of(tiles.entropy, tiles["count"].to_numpy(float))
        panels.histogram(axes, scheme, sample, ideal.byte_entropy(TILE**2), step=2 / TILE**2)
        if sample.count and scheme == SUBJECT:
            axes.axvline(float(PAPER["fig4"].values["mean"]), label="the paper's mean", **style.PAPER)
    return panels.finish(figure, "Entropy of a tile (bits)", "Density")


def _scatter(image: Image) -> Figure:
    schemes = [PLAIN, *image.schemes]
    figure, cells = _grid(list(DIRECTIONS), schemes, min(1.5, 6.6 / len(schemes)))
    for axes, row, scheme in cells:
        direction, pairs = list(DIRECTIONS)[row], image.rows("pairs", scheme)
        pairs = pairs[pairs.direction == direction]
        axes.plot(pairs.pixel, pairs.neighbour, ".", markersize=1.6, markeredgewidth=0, color=style.colour(scheme))
        axes.set(xlim=(0, PEAK), ylim=(0, PEAK), xticks=[0, PEAK], yticks=[0, PEAK])
        coefficient = f"r = {shown(image.values(scheme, direction)[0], '.3f')}"
        axes.set_title(f"{axes.get_title()}\n{coefficient}".strip(), y=1, fontsize=7.5, pad=3)
    return panels.finish(figure, "Pixel", "Its neighbour")


def _correlations(image: Image) -> Figure:
    figure, cells = _grid(list(DIRECTIONS), image.schemes, 1.1)
    for axes, row, scheme in cells:
        direction = list(DIRECTIONS)[row]
        panels.histogram(axes, scheme, image.sample(scheme, direction), image.ideal(direction))
    return panels.finish(figure, "Correlation coefficient", "Density")


def _dynamic_key(flips: Path) -> Figure:
    runs = results.flips_by_subkey(flips)
    law = ideal.differing_bits(8 * LENA_BYTES)
    figure, cells = _grid(list(runs), results.SUBKEYS, 1.45)
    for axes, row, subkey in cells:
        scheme = list(runs)[row]
        sample = runs[scheme][subkey]
        panels.histogram(axes, scheme, sample, law)
        axes.axvline(float(PAPER["fig7b"].values["mean"]), label="the paper's mean", **style.PAPER)
        panels.tidy(axes, f"{axes.get_title()}\nmean {sample.mean:.3f}, sd {sample.sd:.3f}".strip())
    return panels.finish(figure, "Bits that change (%)", "Density")
