"""The statistics of DKEMA's tags: Figs. 10 to 15 and Tables 3 to 5."""
