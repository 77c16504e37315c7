"""A user's function as a process.

A state is an instruction together with the frozen values of the variables that are still needed there. What an
instruction does depends only on the values that it reads, so it is run once for each of those, and then looked up.

`outside` converts the function and its globals, and `hoisting` gives each draw, roll and choice an instruction of its
own. `needs` and `counters` find what a state must hold. `freezing` and `places` are the two halves of a state, and
`rules` steps from one state to the next.
"""
