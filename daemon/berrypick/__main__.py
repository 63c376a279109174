from berrypick.cli import main

main()
