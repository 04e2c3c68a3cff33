"""The slides' three tables, from our programs in an emulator."""
