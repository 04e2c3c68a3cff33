"""Where schemes come from (`spec`), and the one form in which checks see them (`function`)."""
