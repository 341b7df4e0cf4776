// about: main may leave out its type
main() { return 0; }
