"""Algorithm 4 reads its S-box from shared memory with no barrier after loading it. Does that give wrong tags?"""
