"""Recovering a secret image from its ciphertext, by chosen plaintexts.

check.py runs the attacks. The other files need only NumPy and each other, since a finding's program holds their text.
report/templates/proofs/attacks/ has each attack in MATLAB too, so change both.
"""
