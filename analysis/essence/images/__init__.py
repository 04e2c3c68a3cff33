"""The statistics of ESSENCE's encrypted images: Figs. 3 to 8, NPCR and UACI."""
