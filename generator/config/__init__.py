"""digest.toml: `digest_toml` reads the file, `schema` says what each key may hold, `validation` words what is wrong."""
