"""What every kind of model shares: the protocol, the registry, the verbs and the referee in R."""
