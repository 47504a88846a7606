"""Reports, each made from a results file alone."""
