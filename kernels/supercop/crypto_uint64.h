#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_uint64, uint64_t)
