"""Batteries on a user's scheme or captured bits: the `battery` command, and `cipherassay.battery`.

A `Request` goes to `on_scheme` or `on_capture`. Each battery gives a `Trial`, and `BatteryResults` holds them all.
"""
