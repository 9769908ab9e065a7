"""Recognition methods: estimators that turn a gallery and probes into scores."""
