// poly1305_blocks (poly1305.c) for the M4, in words. r1 to r3 of the key are multiples of 4, so a product that passes
// 2^128 comes round as one with s = 5r / 4. The key's words are below 2^28, so the four 64-bit columns never carry.
#include "../thumb.inc"

h0      .req r0
h1      .req r1
h2      .req r2
h3      .req r3
h4      .req r4
low0    .req r5
high0   .req r6
low1    .req r7
high1   .req r8
low2    .req r9
high2   .req r10
low3    .req r11
high3   .req r12
key     .req lr

.equ R, 0           // the stack frame: the key's seven words, and the arguments
.equ S, 12
.equ BLOCKS, 28
.equ END, 32
.equ H, 36
.equ PAD, 76

function poly1305_blocks
    push    {r1-r11, lr}
    ldm     r0, {r4-r10}
    push    {r4-r10}
    mov     low0, r1
    ldm     r3, {h0-h4}

1:  ldr     high0, [sp, #PAD]
    ldr     high1, [low0, #4]
    ldr     low2, [low0, #8]
    ldr     high2, [low0, #12]
    ldr     key, [sp, #R]
    ldr     low1, [low0], #16
    str     low0, [sp, #BLOCKS]
    adds    h0, low1
    adcs    h1, high1
    adcs    h2, low2
    adcs    h3, high2
    adcs    h4, high0

    umull   low0, high0, h0, key
    umull   low1, high1, h1, key
    umull   low2, high2, h2, key
    umull   low3, high3, h3, key
    ldr     key, [sp, #R + 4]
    umlal   low1, high1, h0, key
    umlal   low2, high2, h1, key
    umlal   low3, high3, h2, key
    ldr     key, [sp, #R + 8]
    umlal   low2, high2, h0, key
    umlal   low3, high3, h1, key
    ldr     key, [sp, #R + 12]
    umlal   low3, high3, h0, key
    ldr     key, [sp, #S + 12]
    ldr     h0, [sp, #S + 8]            // h0 and h1 are spent, and hold the key from here on
    umlal   low0, high0, h1, key
    umlal   low1, high1, h2, key
    umlal   low2, high2, h3, key
    umlal   low3, high3, h4, key
    umlal   low0, high0, h2, h0
    umlal   low1, high1, h3, h0
    umlal   low2, high2, h4, h0
    ldr     key, [sp, #S + 4]
    ldr     h0, [sp, #R]
    ldr     h1, [sp, #BLOCKS]
    ldr     h2, [sp, #END]
    umlal   low0, high0, h3, key
    umlal   low1, high1, h4, key
    mla     high3, h4, h0, high3

    and     h4, high3, #3               // what is above 2^130 comes round five times over
    bic     high3, high3, #3
    add     high3, high3, high3, lsr #2
    adds    h0, low0, high3
    mov     low0, h1
    mov     key, h2
    adcs    h1, low1, high0
    adcs    h2, low2, high1
    adcs    h3, low3, high2
    adc     h4, h4, #0
    cmp     low0, key
    bne     1b

    ldr     key, [sp, #H]
    stm     key, {h0-h4}
    add     sp, #H + 4
    pop     {r4-r11, pc}
