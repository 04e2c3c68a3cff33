"""NIST SP 800-22, revision 1a: fifteen tests on each of many sequences, and the table that sums them up."""
