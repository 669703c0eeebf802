from webst_core.cli import main

main()
