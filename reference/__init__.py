"""Each algorithm as its paper states it, in plain Python, to be read beside the paper.

Nothing here imports the library, and the library imports nothing from here, so the two check each other.
"""
