/* The assembler's directive for a symbol that stays inside its library. */
#pragma once
#ifdef __APPLE__
#define ASM_HIDDEN .private_extern
#else
#define ASM_HIDDEN .hidden
#endif
