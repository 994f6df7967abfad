.PHONY: check fmt-check lint test release

check: ; cargo xtask check
fmt-check: ; cargo xtask check format
lint: ; cargo xtask check lint
test: ; cargo xtask check test
release: ; cargo build --release --locked --package controlfreak-server
