"""What runs on a node. It needs only Python 3.9's own library."""
