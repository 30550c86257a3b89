from layoutcli.cli.main import main

main()
