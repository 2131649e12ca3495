from companiond.cli import main

main()
