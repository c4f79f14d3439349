"""Community SONiC, through its Redis databases, over a shell."""
