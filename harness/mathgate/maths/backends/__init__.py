"""Outside solvers, each in a child process that can be killed."""
