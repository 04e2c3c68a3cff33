"""The table of batteries and the distribution of their p-values, which look the same for every paper."""

from analysis.shared.batteries.draw import draw as draw
