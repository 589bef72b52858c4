from deeper_insights.cli import main

main()
