#pragma once
#include "crypto_compare.h"
#define crypto_verify_16_BYTES 16
#define crypto_verify_16(x, y) cipherassay_compare(x, y, 16)
