"""Spells a name in Latin letters, for a font that lacks its script."""

import unicodedata

_CYRILLIC = dict(
    zip(
        map(chr, [*range(0x430, 0x450), 0x454, 0x456, 0x458, 0x491]),
        "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch ' y ' e yu ya ye i j g".split(),  # noqa: SIM905
        strict=True,
    )
)


def latin(character: str) -> str:
    """Return a letter without its accents, or a Cyrillic one transliterated. Anything else becomes its code point."""
    bare = unicodedata.normalize("NFD", character)[0]
    if spelled := _CYRILLIC.get(character.lower()) or _CYRILLIC.get(bare.lower()):
        return spelled.capitalize() if character.isupper() else spelled
    return bare if bare.isascii() and bare.isalpha() else f"[U+{ord(character):04X}]"
