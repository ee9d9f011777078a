def run() -> int:
    # Imported here because every worker process runs the top of the main script, and needs none of this.
    from terrain_demo.cli import main

    return main()


if __name__ == "__main__":
    raise SystemExit(run())
