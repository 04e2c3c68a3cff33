// mac611_horner (field.h) for the M0+, by rows and columns (thumb.inc). Columns r8 to r12 weigh 2^0, 2^12, ... 2^48.
//
// The fast variant takes four blocks to one reduction: x = x k^4 + m0 k^3 + m1 k^2 + m2 k + m3. That is 13 products
// of 16 bits by 12 in each column, and a word holds 16 such. The top limb has 13 bits, so r12 and lr share its column.
#include "../thumb.inc"

blocks  .req r1
.equ X, 0           // the stack frame
.equ ROWS, 8
.equ END, 12

.macro piece load, offset, rest:vararg
    \load   r2, [blocks, #\offset]
    multiply_row \rest
.endm

.macro pieces_of_x into, top
    ldr     r2, [sp, #X]
    uxth    r2, r2
    multiply_row \into, \into, \top
    ldr     r2, [sp, #X]
    lsrs    r2, #16
    multiply_row top=\top
    ldr     r2, [sp, #X + 4]
    uxth    r2, r2
    multiply_row top=\top
    ldr     r2, [sp, #X + 4]
    lsrs    r2, #16
    multiply_row top=\top
.endm

.macro plus load, offset, column, shift=0
    \load   r2, [blocks, #\offset]
  .if \shift
    lsls    r2, #\shift
  .endif
    add     \column, r2
.endm

// r3:r2 += column * 2^weight, where the column lies across the two words.
.macro across column, weight
    mov     r5, \column
    lsls    r4, r5, #\weight
    lsrs    r5, #32 - \weight
    adds    r2, r4
    adcs    r3, r5
.endm

// The column lies across bit 61. What is above goes round into r2, which has room; `high` gets the rest, for r3.
.macro around column, weight, high
    mov     \high, \column
    lsrs    r4, \high, #61 - \weight
    adds    r2, r4
    lsls    \high, #\weight - 29
    lsrs    \high, #3
.endm

.macro columns_to_x tops:vararg
    mov     r2, r8
    around  r11, 36, r3
  .irp top, \tops
    around  \top, 48, r5
    adds    r3, r5
  .endr
    across  r9, 12
    across  r10, 24
    str     r2, [sp, #X]
    str     r3, [sp, #X + 4]
.endm

function mac611_horner
    save_registers
    push    {r0, r2, r3}
    ldm     r3, {r2, r3}
    push    {r2, r3}
#if FAST
    b       next

four_blocks:                            // from an even address
    piece   ldrh, 14, mov, mov          // m2 k
    piece   ldrh, 16
    piece   ldrh, 18
    piece   ldrb, 20
    piece   ldrb, 7                     // m1 k^2
    piece   ldrh, 8
    piece   ldrh, 10
    piece   ldrh, 12
    piece   ldrh, 0, add, mov, lr       // m0 k^3
    piece   ldrh, 2, add, add, lr
    piece   ldrh, 4, add, add, lr
    piece   ldrb, 6, add, add, lr
    pieces_of_x add, lr                 // x k^4
    plus    ldrb, 21, r8                // m3
    plus    ldrh, 22, r8, 8
    plus    ldrh, 24, r10
    plus    ldrh, 26, r11, 4
    columns_to_x r12, lr
    adds    blocks, #28
#endif

next:
    ldr     r0, [sp, #ROWS]
    ldr     r2, [sp, #END]
    subs    r2, blocks
#if FAST
    cmp     r2, #28
    blo     one_block
    lsrs    r3, blocks, #1
    bcs     one_block                   // after which the address is even
    b       four_blocks
#endif

one_block:
    cmp     r2, #7
    blo     done
    pieces_of_x mov, r12
    plus    ldrb, 0, r8
    plus    ldrb, 1, r8, 8
    plus    ldrb, 2, r8, 16
    plus    ldrb, 3, r10
    plus    ldrb, 4, r10, 8
    plus    ldrb, 5, r10, 16
    plus    ldrb, 6, r12
    columns_to_x r12
    adds    blocks, #7
    b       next

done:
    movs    r0, blocks
    pop     {r2-r6}                     // x, ROWS, END and the address of x
    stm     r6!, {r2, r3}
    restore_registers_and_return
