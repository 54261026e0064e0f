"""The verifier inside other harnesses. A harness is imported only by its own module, and the grader on first use."""
