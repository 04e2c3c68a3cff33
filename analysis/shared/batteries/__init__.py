"""TestU01 and PractRand on DKEMA and ESSENCE: a short run every time, and a campaign of hours that is recorded."""
