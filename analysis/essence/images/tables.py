"""Every metric of every image in one table, and NPCR and UACI with their critical values."""

import numpy as np
import pandas as pd

from analysis.essence.images.judge import PAPER
from analysis.essence.images.results import Image
from analysis.shared.evidence import shown
from analysis.shared.panels import short
from cipherassay.checks.statistics.ciphertexts import METRICS
from cipherassay.report.exhibits import Exhibits
from cipherassay.stats import ideal
from cipherassay.stats.ideal import Distribution

ALPHA = 0.05

_ROWS = {  # the metric's title, its decimals, and the paper's value
    "chi_square": ("Histogram χ²", 1, "uniform"),
    "tile_entropy": ("Tile entropy (bits)", 4, PAPER["fig4"].values["mean"]),
    "horizontal": ("Horizontal r", 4, "near 0"),
    "vertical": ("Vertical r", 4, "near 0"),
    "diagonal": ("Diagonal r", 4, "near 0"),
    "plain_difference": ("Bits unlike the image (%)", 3, f"≥ {PAPER['fig7a'].values['least_percent']}"),
    "dynamic_key_sensitivity": ("DK sensitivity (%)", 3, PAPER["fig7b"].values["mean"]),
    "key_sensitivity": ("Key sensitivity (%)", 3, ""),
    "mse": ("PSNR (dB)", 3, PAPER["fig8a"].values["decibels"]),
    "ssim": ("SSIM", 4, "near 0"),
}


def write(exhibits: Exhibits, images: list[Image]) -> None:
    data, keys = [image.folder / "trials.csv" for image in images], f"{images[0].keys:,}"
    caption = (
        f"The mean and standard deviation over {keys} keys. The paper's values are for Lena. SSIM's ideal is "
        "simulated, and the others are exact. A metric is undefined where the image or the scheme gives it no value."
    )
    exhibits.add("image_metrics", _summary(images), "Image metrics", caption, data)
    caption = (
        f"Two encryptions of an image that differ in one bit: the means over {keys} keys, Wu, Noonan and "
        f"Agaian's critical values at α = {ALPHA}, and the share of keys that pass; an ideal cipher passes for "
        f"{1 - ALPHA:.0%}. With a fixed nonce, every stream cipher changes just that bit."
    )
    exhibits.add("npcr_uaci", _differential(images), "NPCR and UACI", caption, data)


def _spread(distribution: Distribution, metric: str, decimals: int) -> str:
    values = distribution.map(ideal.psnr) if metric == "mse" else distribution
    return f"{shown(values.mean, f'z.{decimals}f')} ± {values.sd:.{decimals}f}" if values.count else "undefined"


def _summary(images: list[Image]) -> pd.DataFrame:
    rows, schemes = [], images[0].schemes
    for image in images:
        for metric, (title, decimals, papers) in _ROWS.items():
            columns = [image.ideal(metric), *(image.sample(scheme, metric) for scheme in schemes)]
            rows.append([image.name, title, METRICS[metric], papers, *(_spread(x, metric, decimals) for x in columns)])
    return pd.DataFrame(rows, columns=["Image", "Metric", "Nonce", "The paper", "Ideal", *map(short, schemes)])


def _differential(images: list[Image]) -> pd.DataFrame:
    rows = []
    for image in images:
        least, (low, high) = ideal.npcr_critical(image.size, ALPHA), ideal.uaci_critical(image.size, ALPHA)
        for nonce, scheme in ((nonce, scheme) for nonce in ("fresh", "fixed") for scheme in image.schemes):
            npcr, uaci = (image.sample(scheme, f"{metric}_{nonce}") for metric in ("npcr", "uaci"))
            if npcr.count:
                changed = [f"{npcr.mean:.4f}", f"≥ {least:.4f}", f"{npcr.between(least, np.inf):.1%}"]
                intensity = [f"{uaci.mean:.4f}", f"{low:.4f} to {high:.4f}", f"{uaci.between(low, high):.1%}"]
                rows.append([image.name, nonce, short(scheme), *changed, *intensity])
    tests = [title for name in ("NPCR", "UACI") for title in (f"{name} (%)", f"Critical {name}", f"Pass {name}")]
    return pd.DataFrame(rows, columns=["Image", "Nonce", "Scheme", *tests])
