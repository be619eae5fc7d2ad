"""Results as a terminal, a browser, a program and a CI server read them."""
