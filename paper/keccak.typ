#import "diagrams.typ"
#import "parts.typ": *
#section("keccak", [x], diagrams.keccak, [x])[]
