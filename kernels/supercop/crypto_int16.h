#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_int16, int16_t)
