// binary_field_tag(hash, key, message, length) with the tables of tables.c, for both cores. It is there to time the
// multiplication, so the hash and the message are aligned, and the length is a whole number of elements.
#include "../thumb.inc"

bits    .req r4     // the hash is r0 and r1, or r0 to r3
entry   .req r5
table   .req r8
stride  .req r9
key     .req r10
end     .req r11
message .req r12

.equ ORDER, 2 + BITS / 64               // an element has 2^ORDER bytes
#if BITS == 64
#define HASH {r0, r1}
#else
#define HASH {r0-r3}
#endif

.macro add_pair a, b
    ldm     entry!, {r6, r7}
    eors    \a, r6
    eors    \b, r7
.endm

.macro add_entry
    add_pair r0, r1
#if BITS == 128
    add_pair r2, r3
#endif
.endm

.macro clear_hash
    movs    r0, #0
    movs    r1, #0
#if BITS == 128
    movs    r2, #0
    movs    r3, #0
#endif
.endm

.macro find_entry shift
#if __thumb2__
    ubfx    entry, bits, #\shift, #CHUNK
    add     entry, table, entry, lsl #ORDER
#elif BITS == 64
  .if \shift > ORDER
    lsrs    entry, bits, #\shift - ORDER
  .else
    lsls    entry, bits, #ORDER - \shift
  .endif
    ands    entry, r3                   // free for a mask in the smaller field
    add     entry, table
#else
    lsls    entry, bits, #32 - CHUNK - \shift
    lsrs    entry, #32 - CHUNK
    lsls    entry, #ORDER
    add     entry, table
#endif
    add     table, stride
.endm

function binary_field_tag
    save_registers
    push    {r0}
    mov     key, r1
    mov     message, r2
    adds    r3, r2
    mov     end, r3
    movs    r3, #1
    lsls    r3, #CHUNK + ORDER
    mov     stride, r3
    subs    r3, #1 << ORDER
    clear_hash

next:
    cmp     message, end
    bne     1f
    pop     {r4}
    stm     r4!, HASH
    restore_registers_and_return

1:  mov     entry, message
    add_entry
    mov     message, entry
    push    HASH
    clear_hash
    mov     table, key
  .rept BITS / 32
    pop     {bits}
    .set shift, 0
    .rept 32 / CHUNK
    find_entry shift
    add_entry
    .set shift, shift + CHUNK
    .endr
  .endr
    bl      next                        // a plain branch does not reach so far on the M0+
