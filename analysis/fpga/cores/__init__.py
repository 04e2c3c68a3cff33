"""The AES-GCM cores: simulation, area, clock rate, and the protocol that reconfigures them."""
