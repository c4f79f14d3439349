"""Intent to the documents that configure a node."""
