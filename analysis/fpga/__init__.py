"""Key-synthesised AES-GCM for FPGAs, by Abdellatif, Chotin-Avot and Mehrez."""
