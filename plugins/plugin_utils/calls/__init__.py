"""What a call from the ironic-networking service means, and how it is answered."""
