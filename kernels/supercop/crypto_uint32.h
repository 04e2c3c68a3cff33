#pragma once
#include "crypto_integers.h"
CIPHERASSAY_INTEGER(crypto_uint32, uint32_t)
