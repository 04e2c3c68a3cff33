/* Marks bytes as public for SUPERCOP's check of constant time. It computes nothing. */
#pragma once
#define crypto_declassify(bytes, length) ((void)(bytes), (void)(length))
