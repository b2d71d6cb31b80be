"""What the referee runs. Its one argument says where the player and its modules are."""

from minos_guest.session import main

main()
