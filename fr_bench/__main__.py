from fr_bench.cli.main import main

raise SystemExit(main())
