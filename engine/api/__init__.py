"""The Python API. `riskctl.engine` offers its names, and all else in the package is private."""
