// mac611_prepare and mac611_horner (field.h) without a multiplier, for both cores. x * k is the sum of a table entry
// for each byte of x. The eight entries for one value of a byte make a line of 64 bytes.
#include "../thumb.inc"

function mac611_prepare                 // the table at r0, from k in r3:r2
    push    {r4-r7, lr}
    movs    r7, #0
    movs    r1, #1
    lsls    r1, #14
    adds    r1, r0                      // the end of a column
    movs    r4, #64
    adds    r4, r0
    mov     r12, r4                     // where a ninth column would start

1:  movs    r4, #0
    movs    r5, #0
2:
  .irp line, 0, 64
    str     r4, [r0, #\line]
    str     r5, [r0, #\line + 4]
    adds    r4, r2                      // r5:r4 = fold(r5:r4 + k)
    adcs    r5, r3
    lsrs    r6, r5, #29
    lsls    r5, #3
    lsrs    r5, #3
    adds    r4, r6
    adcs    r5, r7
  .endr
    adds    r0, #128
    cmp     r0, r1
    bne     2b

    movs    r2, r4                      // the next column is of 256 k
    movs    r3, r5
    adds    r1, #8
    movs    r0, #1
    lsls    r0, #14
    subs    r0, r1, r0
    cmp     r0, r12
    bne     1b
    pop     {r4-r7, pc}

mask    .req r0
blocks  .req r1
x0      .req r2
x1      .req r3
y0      .req r4
y1      .req r5
table   .req r12
last    .req lr     // the last address at which a block may start

.macro gather word, first, rest:vararg  // bytes of the block, the highest first
    ldrb    \word, [blocks, #\first]
  .irp offset, \rest
    ldrb    r6, [blocks, #\offset]
    lsls    \word, #8
    orrs    \word, r6
  .endr
.endm

.macro look_up word, i                  // y += products[byte i of x][i]
  .if \i % 4
    lsrs    r6, \word, #8 * (\i % 4) - 6
  .else
    lsls    r6, \word, #6
  .endif
    ands    r6, mask
    add     r6, table
    ldr     r7, [r6, #8 * \i]
    ldr     r6, [r6, #8 * \i + 4]
    adds    y0, r7
    adcs    y1, r6
.endm

function mac611_horner
    push    {r3-r7, lr}
    mov     table, r0
    subs    r2, #7
    mov     last, r2
    ldm     r3, {x0, x1}
    movs    mask, #0xff
    lsls    mask, #6
    b       2f

1:  gather  y0, 3, 2, 1, 0
    gather  y1, 6, 5, 4
    adds    blocks, #7
  .irp i, 0, 1, 2, 3
    look_up x0, \i
  .endr
  .irp i, 4, 5, 6, 7
    look_up x1, \i
  .endr
    movs    x0, #0                      // Only the eighth entry can carry out. It leaves y small, and 2^64 = 8.
    adcs    x0, x0
    lsls    x0, #3
    movs    x1, #0
    adds    x0, y0
    adcs    x1, y1
2:  cmp     blocks, last
    bls     1b

    pop     {r4}
    stm     r4!, {x0, x1}
    movs    r0, blocks
    pop     {r4-r7, pc}
