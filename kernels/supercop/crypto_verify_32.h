#pragma once
#include "crypto_compare.h"
#define crypto_verify_32_BYTES 32
#define crypto_verify_32(x, y) cipherassay_compare(x, y, 32)
