// poly1305_blocks (poly1305.c) for the M0+, by rows and columns (thumb.inc), as MAC611 is. Column j weighs 2^(13 j).
// Eight products of 16 bits by 13 leave room in a word for the ninth, whose piece is at most 6, and for a carry.
#include "../thumb.inc"

.equ LOW, 0         // the stack frame: the low five columns, and the arguments
.equ ROWS, 20
.equ BLOCKS, 24
.equ END, 28
.equ H, 32
.equ PAD, 72

.macro five_columns                     // of h, at r1, times the rows at r0
    ldrh    r2, [r1]
    multiply_row mov, mov
  .irp offset, 2, 4, 6, 8, 10, 12, 14, 16
    ldrh    r2, [r1, #\offset]
    multiply_row
  .endr
.endm

.macro gather word, offset
    ldrb    \word, [r0, #\offset + 3]
  .irp byte, 2, 1, 0
    ldrb    r2, [r0, #\offset + \byte]
    lsls    \word, #8
    orrs    \word, r2
  .endr
.endm

// high:low += column * 2^shift, where `high` is too small to carry.
.macro across low, high, column, shift
    lsls    r7, \column, #(\shift)
    lsrs    \column, #32 - (\shift)
    adds    \low, r7
    adcs    \high, \column
.endm

function poly1305_blocks
    save_registers
    push    {r0-r3}
    sub     sp, #ROWS
    movs    r0, r1
    movs    r1, r3

next:                                   // h += the block at r0
    lsls    r2, r0, #30
    beq     aligned
    gather  r4, 0
    gather  r5, 4
    gather  r6, 8
    gather  r7, 12
    adds    r0, #16
    b       loaded
aligned:
    ldm     r0!, {r4-r7}
loaded:
    str     r0, [sp, #BLOCKS]
    movs    r0, r1
    ldm     r0!, {r2, r3}
    adds    r4, r2
    adcs    r5, r3
    ldm     r0, {r0, r2, r3}
    adcs    r6, r0
    adcs    r7, r2
    ldr     r2, [sp, #PAD]
    adcs    r2, r3
    str     r2, [r1, #16]
    stm     r1!, {r4-r7}
    subs    r1, #16

    ldr     r0, [sp, #ROWS]
    five_columns
    mov     r2, sp
    mov     r3, r8
    mov     r4, r9
    mov     r5, r10
    mov     r6, r11
    mov     r7, r12
    stm     r2!, {r3-r7}
    five_columns

    mov     r2, r11                     // Column 8 carries into column 9, whose excess comes round five times over.
    lsrs    r3, r2, #13
    add     r3, r12
    lsls    r2, #19
    lsrs    r2, #19
    lsrs    r4, r3, #13
    lsls    r3, #19
    lsrs    r3, #6
    orrs    r2, r3
    mov     r11, r2                     // bits 104 to 129
    lsls    r0, r4, #2
    adds    r0, r4

    mov     r7, sp                      // The words of h are r0, r2, r3, r4 and r5.
    ldm     r7, {r3-r7}
    mov     r12, r7
    movs    r2, #0
    adds    r0, r3
    adcs    r2, r2
    across  r0, r2, r4, 13
    across  r0, r2, r5, 26
    movs    r3, #0
    across  r2, r3, r6, 39 - 32
    mov     r6, r12
    across  r2, r3, r6, 52 - 32
    movs    r4, #0
    mov     r6, r8
    across  r3, r4, r6, 65 - 64
    mov     r6, r9
    across  r3, r4, r6, 78 - 64
    mov     r6, r10
    across  r3, r4, r6, 91 - 64
    movs    r5, #0
    mov     r6, r11
    across  r4, r5, r6, 104 - 96
    stm     r1!, {r0, r2-r5}
    subs    r1, #20

    ldr     r0, [sp, #BLOCKS]
    ldr     r2, [sp, #END]
    cmp     r0, r2
    beq     done
    b       next
done:
    add     sp, #H + 4
    restore_registers_and_return
