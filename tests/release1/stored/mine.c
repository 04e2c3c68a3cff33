/* A user's library with SUPERCOP's two functions. Both are toys. */
int crypto_auth(unsigned char *tag, const unsigned char *in, unsigned long long length, const unsigned char *k) {
    for (int i = 0; i < 16; i++) tag[i] = k[i];
    for (unsigned long long i = 0; i < length; i++) tag[i % 16] ^= in[i];
    return 0;
}

int crypto_stream(unsigned char *out, unsigned long long length, const unsigned char *n, const unsigned char *k) {
    for (unsigned long long i = 0; i < length; i++) out[i] = k[i % 16] ^ n[i % 8];
    return 0;
}
