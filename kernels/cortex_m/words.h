// Words from and to bytes at any address. FAST is 1 in a build for speed and 0 in a build for size.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("nounroll")
#if FAST
#define UNROLLED_IF_FAST UNROLLED
#else
#define UNROLLED_IF_FAST ROLLED
#endif

#define swap_bytes __builtin_bswap32

// By a constant. The M0+ rotates only by a register, in two instructions, where the compiler would spend three.
INLINE uint32_t rotl(uint32_t x, int count) {
#if __thumb2__
  return __builtin_rotateleft32(x, count);
#else
  uint32_t right;
  __asm__("movs %1, %2\n\trors %0, %1" : "+l"(x), "=&l"(right) : "I"(-count & 31) : "cc");
  return x;
#endif
}

typedef uint32_t __attribute__((may_alias)) aligned_word;
typedef uint32_t __attribute__((may_alias, aligned(1))) unaligned_word;

// Little-endian. The M0+ cannot load an unaligned word, so there it pays to look at the address, which is no secret.
INLINE void load_words(uint32_t *words, const uint8_t *bytes, int count) {
#if FAST && !__thumb2__
  if ((uintptr_t)bytes % 4 == 0) {
    UNROLLED for (int i = 0; i < count; i++) words[i] = ((const aligned_word *)bytes)[i];
    return;
  }
  __asm__("" : "+r"(bytes));  // or the compiler merges the two paths into the slower
#endif
#if FAST || __thumb2__
  UNROLLED for (int i = 0; i < count; i++) words[i] = ((const unaligned_word *)bytes)[i];
#else
  ROLLED for (int i = 0; i < count; i++) words[i] = ((const unaligned_word *)bytes)[i];
#endif
}

INLINE void copy_bytes(void *target, const void *source, size_t count) {
  ROLLED for (size_t i = 0; i < count; i++) ((uint8_t *)target)[i] = ((const uint8_t *)source)[i];
}

INLINE void store_words(uint8_t *bytes, const uint32_t *words, int count) {
#if __thumb2__
  UNROLLED for (int i = 0; i < count; i++) ((unaligned_word *)bytes)[i] = words[i];
#else
  copy_bytes(bytes, words, 4 * count);
#endif
}

// Stands in for `= {0}`, which would call the C library.
INLINE void clear_words(uint32_t *words, int count) {
  UNROLLED for (int i = 0; i < count; i++) words[i] = 0;
}

// A block of up to 16 bytes, extended with zeros.
INLINE void load_short_block(uint32_t block[4], const uint8_t *bytes, size_t count) {
  clear_words(block, 4);
  copy_bytes(block, bytes, count);
}

// All ones if `bit` is 1. The compiler may not see that, or it would branch on the bit.
INLINE uint32_t mask_of(uint32_t bit) {
  __asm__("" : "+r"(bit));
  return -bit;
}
