from lgt.cli import main

raise SystemExit(main())
