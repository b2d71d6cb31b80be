string.pack("c100000000000", "")
