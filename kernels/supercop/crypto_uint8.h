#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_uint8, uint8_t)
