"""`checks`: the user's own functions, each of which judges an answer. `child` is the process that runs them."""
