"""Doing work in other processes: to stop it at a hard limit, and to do several files at once.

The command line's main process reads arguments, prints and writes files. All evaluating happens in a `worker`,
which the `supervisor` stops when it passes its budget. `steps` lets a new worker go on from there.
"""
