#pragma once
#include "crypto_compare.h"
#define crypto_verify_8_BYTES 8
#define crypto_verify_8(x, y) cipherassay_compare(x, y, 8)
