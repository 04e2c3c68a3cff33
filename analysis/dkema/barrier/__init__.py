"""Tests whether Algorithm 4 gives wrong tags, since it has no barrier after loading its S-box into shared memory."""
