"""From observations to the numbers that the network reads.

`index` lists a game's features, from a survey of random play. `encoding` turns observations into compact
arrays, `reading` does the same straight from the game, and `inputs` expands those into the network's inputs.
"""
