"""Which branches and addresses of a compiled scheme depend on its key, in the manner of SUPERCOP's TIMECOP."""
