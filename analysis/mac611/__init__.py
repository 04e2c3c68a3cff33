"""MAC611, a MAC for 32-bit microcontrollers, by Duval and Leurent."""
