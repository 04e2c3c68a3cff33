"""Finds the range of true values that a paper's printed number may stand for."""

from decimal import Decimal


def printed_range(text: str) -> tuple[float, float]:
    """Return the range that prints as `text`. Papers both round and truncate, so "4.88" spans 4.875 to 4.89."""
    value = Decimal(text)
    unit = Decimal(1).scaleb(int(value.as_tuple().exponent))
    return float(value - unit / (2 if value >= 0 else 1)), float(value + unit / (1 if value >= 0 else 2))


def prints_as(value: float, text: str, *, or_up: bool = False) -> bool:
    """Whether rounding or truncating `value` gives the printed digits. With `or_up`, rounding up counts too."""
    low, high = printed_range(text)
    if or_up:
        return abs(value - float(text)) < max(high - float(text), float(text) - low)
    return low <= value < high if float(text) >= 0 else low < value <= high
