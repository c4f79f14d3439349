"""One folder for each switch family. Nothing outside them knows a vendor's words."""
