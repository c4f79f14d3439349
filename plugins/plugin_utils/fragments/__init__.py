"""The files of rackwire_fragment_dir: our lines, for a tool that replaces a switch's whole configuration."""
