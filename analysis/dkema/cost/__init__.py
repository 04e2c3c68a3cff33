"""The cost model of Eqs. 6 and 7, against timings on one core."""
