"""What answers a step. Each talks to the client that it is handed, so asking, recording and replay share them."""
