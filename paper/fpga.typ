#import "diagrams.typ"
#import "parts.typ": *
#section("fpga", [x], diagrams.fpga, [x])[]
