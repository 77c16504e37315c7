"""The state graph: exploring it, solving it exactly, and writing it out."""
