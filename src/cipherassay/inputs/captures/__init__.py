"""Bits that a user has captured: a file, a pipe, an array or a generator, in any of the usual forms.

`unpacking` takes off the compression, `forms` finds out what is inside, `text` and `numbers` decode it, and a `Capture`
holds the bytes. Whatever could be read in two ways is refused, since a wrong guess would give a wrong verdict.
"""
