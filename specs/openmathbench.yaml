# mathgate run specs/openmathbench.yaml --system full=http://localhost:31415
mathgate: 1
benchmark: openmathbench

# A starting point: set what your release needs. Others to consider:
#   verified_yield[each unit] >= 0.5, yield_without_templates >= 0.6, latency_p95 <= 120, no_regression
gates:
  - verified_yield >= 0.8
  - refuted_verified == 0
