from terrain_demo.cli import main

raise SystemExit(main())
