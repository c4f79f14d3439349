"""NetBox: its cables, and the record that it keeps of our ports. Only `session` imports pynetbox."""
