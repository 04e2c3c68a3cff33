"""Stands in for PyCUDA, over the driver in libcuda.c."""

VERSION_TEXT = "2025.1.2"
