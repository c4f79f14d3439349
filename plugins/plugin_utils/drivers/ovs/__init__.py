"""One bridge of Open vSwitch, through its database, over a shell."""
