#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_int64, int64_t)
