/* Code and constants only: the programs keep no state of their own. Noekeon has a section so that it is sized apart. */
SECTIONS {
  . = 0x1000;
  .noekeon : { noekeon.o(.text* .rodata*) }
  .text : { *(.text* .rodata*) }
  .state : { *(.data* .bss*) }
  /DISCARD/ : { *(.ARM.exidx*) }
}
ASSERT(SIZEOF(.state) == 0, "a program has writable globals")
