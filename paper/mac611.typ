#import "diagrams.typ"
#import "parts.typ": *
#section("mac611", [x], diagrams.mac611, [x])[]
