# For methods that take no source.
{}
