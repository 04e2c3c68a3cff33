import sys

from cipherassay.cli import main

sys.exit(main())
