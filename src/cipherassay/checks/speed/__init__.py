"""Timing schemes beside the hardware's ceilings. docs/performance.md gives the method.

A `Workload` is a scheme and what it is asked to do. `cpu.CpuBench` and `gpu.GpuBench` check and time workloads, and
return `Timing` rows.
"""
