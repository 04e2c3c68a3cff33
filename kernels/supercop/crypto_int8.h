#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_int8, int8_t)
