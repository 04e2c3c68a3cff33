// chaskey_aligned_blocks (chaskey.c) for the M0+. The state is r0 to r3, and r4 to r7 hold the rotations to the right.
#include "../thumb.inc"

blocks  .req r12
end     .req lr

.macro start_round
    adds    r0, r1
    rors    r1, r4
    eors    r1, r0
    rors    r0, r6
    adds    r2, r3
    rors    r3, r5
    eors    r3, r2
    adds    r0, r3
    adds    r2, r1
.endm

// There are five rotations and four registers. r7 serves two, in an order that changes it just once a round.
.macro two_rounds
    start_round
    rors    r3, r7
    movs    r7, #32 - 7
    rors    r1, r7
    finish_round
    start_round
    rors    r1, r7
    movs    r7, #32 - 13
    rors    r3, r7
    finish_round
.endm

.macro finish_round
    eors    r3, r0
    eors    r1, r2
    rors    r2, r6
.endm

function chaskey_aligned_blocks
    push    {r0, r4-r7, lr}
    mov     blocks, r1
    lsls    r2, #4
    adds    r2, r1
    mov     end, r2
    ldm     r0, {r0-r3}

1:  mov     r7, blocks
    ldm     r7!, {r4-r6}
    eors    r0, r4
    eors    r1, r5
    eors    r2, r6
    ldm     r7!, {r4}
    eors    r3, r4
    mov     blocks, r7
    movs    r4, #32 - 5
    movs    r5, #32 - 8
    movs    r6, #16
#if FAST
    movs    r7, #32 - 13
  .rept 6
    two_rounds
  .endr
#else
    movs    r7, #6
2:  push    {r7}
    movs    r7, #32 - 13
    two_rounds
    pop     {r7}
    subs    r7, #1
    bne     2b
#endif
    cmp     blocks, end
    beq     3f
    b       1b

3:  pop     {r4}
    stm     r4!, {r0-r3}
    pop     {r4-r7, pc}
