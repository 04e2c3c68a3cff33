// What the assembly files share.
.syntax unified
.thumb

.macro function name
    .section .text.\name, "ax", %progbits
    .global \name
    .type \name, %function
    .balign 4
\name:
.endm

// The M0+ can push and pop only r0 to r7.
.macro save_registers
    push    {r4-r7, lr}
    mov     r4, r8
    mov     r5, r9
    mov     r6, r10
    mov     r7, r11
    push    {r4-r7}
.endm

.macro restore_registers_and_return
    pop     {r4-r7}
    mov     r8, r4
    mov     r9, r5
    mov     r10, r6
    mov     r11, r7
    pop     {r4-r7, pc}
.endm

// The M0+ keeps only the low word of a product. So a number is cut into 16-bit pieces, the key times each piece's
// weight is stored as a row of limbs of at most 13 bits, and the products are summed in columns that never carry.
//
// This adds the piece in r2 times the row at r0, which moves on, to the columns r8 to r11 and `top`. The first row of
// a sum passes `mov` for `add`. Multiplying into the limbs spares a copy of the piece, so a product takes 3.2 cycles.
.macro multiply_row into=add, into_top=add, top=r12
    ldm     r0!, {r3-r7}
  .irp limb, r3, r4, r5, r6, r7
    muls    \limb, r2, \limb
  .endr
    \into   r8, r3
    \into   r9, r4
    \into   r10, r5
    \into   r11, r6
    \into_top \top, r7
.endm
