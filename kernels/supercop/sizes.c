/* Built into every folder's library, so that the compiler is the one to work out the sizes in api.h. */
#include <stddef.h>
#include <stdint.h>

#include "api.h"

#ifdef __cplusplus
#define EXPORTED extern "C" __attribute__((visibility("default")))
#else
#define EXPORTED __attribute__((visibility("default")))
#endif
/* The enum compiles only if the size is a constant integer. */
#define SIZE(name) \
    EXPORTED long long cipherassay_size_##name(void) { enum { odd = (CRYPTO_##name) % 2 }; return CRYPTO_##name; }

#ifdef CRYPTO_BYTES
SIZE(BYTES)
#endif
#ifdef CRYPTO_KEYBYTES
SIZE(KEYBYTES)
#endif
#ifdef CRYPTO_NONCEBYTES
SIZE(NONCEBYTES)
#endif
#ifdef CRYPTO_NPUBBYTES
SIZE(NPUBBYTES)
#endif
#ifdef CRYPTO_NSECBYTES
SIZE(NSECBYTES)
#endif
#ifdef CRYPTO_ABYTES
SIZE(ABYTES)
#endif
#ifdef CRYPTO_BEFORENMBYTES
SIZE(BEFORENMBYTES)
#endif
#ifdef CRYPTO_INPUTBYTES
SIZE(INPUTBYTES)
#endif
#ifdef CRYPTO_OUTPUTBYTES
SIZE(OUTPUTBYTES)
#endif
#ifdef CRYPTO_CONSTBYTES
SIZE(CONSTBYTES)
#endif
#ifdef CRYPTO_STATEBYTES
SIZE(STATEBYTES)
#endif
#ifdef CRYPTO_BLOCKBYTES
SIZE(BLOCKBYTES)
#endif
