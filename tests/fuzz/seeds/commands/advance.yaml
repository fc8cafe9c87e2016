{advance: 1h30m}
