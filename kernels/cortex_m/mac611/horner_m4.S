// mac611_horner (field.h) for the M4.
#include "../thumb.inc"

blocks  .req r1
last    .req r2     // the last address at which a pass of the loop may start
x0      .req r4
x1      .req r5
y0      .req r6
y1      .req r7
k0      .req r8     // 8k
k1      .req r9
t0      .req r10
t1      .req r11
m0      .req r0
m1      .req r12
bit29   .req lr

// b = a * k + the next block. The product with 8k splits at bit 64 just where that with k splits at bit 61, so the
// reduction is its high half plus an eighth of its low half. b exceeds a by less than 2^61 + 2^56.
.macro step b0, b1, a0, a1
    ldr     m1, [blocks, #3]
    ldr     m0, [blocks], #7
    umull   t0, t1, \a0, k0
    umull   \b0, \b1, \a1, k0
    umaal   t1, \b0, \a0, k1
    umaal   \b0, \b1, \a1, k1           // a * 8k = b1:b0:t1:t0
    adds    \b0, \b0, t0, lsr #3
    adc     \b1, \b1, m1, lsr #8
    umaal   \b0, m0, t1, bit29          // adds t1 * 2^32 / 8 and m0, and leaves the high word in m0
    add     \b1, m0
.endm

// x = a, folded to at most p + 7. Six steps from there would still fit in 64 bits.
.macro fold a0, a1
    adds    x0, \a0, \a1, lsr #29
    bic     x1, \a1, #7 << 29
    adc     x1, x1, #0
.endm

function mac611_horner
    push    {r4-r11, lr}
    ldrd    k0, k1, [r0]
    ldrd    x0, x1, [r3]
    mov     bit29, #1 << 29
#if FAST
    subs    last, #28
    cmp     blocks, last
    bhi     2f
1:  step    y0, y1, x0, x1
    step    x0, x1, y0, y1
    step    y0, y1, x0, x1
    step    x0, x1, y0, y1
    fold    x0, x1
    cmp     blocks, last
    bls     1b
2:  adds    last, #28 - 7
#else
    subs    last, #7
#endif
    b       4f
3:  step    y0, y1, x0, x1
    fold    y0, y1
4:  cmp     blocks, last
    bls     3b
    strd    x0, x1, [r3]
    mov     r0, blocks
    pop     {r4-r11, pc}
