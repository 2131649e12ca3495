"""The daemon: events, bus, hooks, config, scheduler, arbiter, store, bodies and command line."""
