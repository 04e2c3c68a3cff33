#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_int32, int32_t)
