"""The guard's benchmark. docs/performance.md gives the method; run it with ./dev bench."""
