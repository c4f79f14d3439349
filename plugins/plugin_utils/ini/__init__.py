"""The INI files that users of Ironic already have."""
