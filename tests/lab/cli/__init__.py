"""What the simulators of IOS-like command lines share.

A family makes a `grammar.CommandTable` and registers its commands in it, and subclasses `session.Session` and
`device.CliSwitch`. tests/lab/README.md lists what each module gives. Where a vendor's wording is needed, the default is that of
IOS.
"""
