headers:
	cargo run --quiet --manifest-path tools/headers/Cargo.toml --target-dir target/tools
