"""The workflow's rules and jobs: a folder for each paper, and one for comparisons across papers."""
