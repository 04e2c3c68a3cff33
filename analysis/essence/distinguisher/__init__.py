"""The attack that tells ESSENCE's keystream from random data without the key, and recovers its S-box.

docs/essence.md explains the bias, and `attack` the signs.

1. Count pairs of words that differ in one byte. A GPU stores 2^34 words whose first byte is 0, and looks later words up
   among them, for bytes 5, 6 and 7.
2. Go on to the other bytes. Pairs may now differ in known bytes too, so they are far more common.
3. Polish the signs, and test them on fresh words. For random words their product is a fair coin.
4. Complete the S-box (`sbox`). One constant byte, XORed with every input, stays unknown.

One kernel makes the keystream and searches it, but the search sees nothing but finished words. Before each launch, a
sample of them is compared with `essence`'s. The true S-box only marks the answer.
"""
