"""The benchmarks behind both GPU papers, and every scheme beside the hardware's ceilings."""
