"""Pictures of any model. Each takes `ax=`, returns matplotlib axes, and leaves showing them to the caller."""
