"""The commands. Each module has an `app`, and imports what is slow inside its commands, to keep `--help` quick."""
