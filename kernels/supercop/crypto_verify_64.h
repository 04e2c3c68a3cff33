#pragma once
#include "crypto_compare.h"
#define crypto_verify_64_BYTES 64
#define crypto_verify_64(x, y) cipherassay_compare(x, y, 64)
