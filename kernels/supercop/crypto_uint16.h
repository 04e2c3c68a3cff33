#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_uint16, uint16_t)
